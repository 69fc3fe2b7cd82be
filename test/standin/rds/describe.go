package rds

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// pageSize is small enough for a cluster's members to need a second page.
const pageSize = 2

func (f *Front) describe(form url.Values) (*element, *Fault) {
	kind := noun(strings.TrimSuffix(strings.TrimPrefix(form.Get("Action"), "Describe"), "s"))
	name, parent := targetOf(form).name, form.Get("Filters.Filter.1.Values.Value.1")
	if !form.Has("Marker") {
		for _, r := range f.matching(func(r *record) bool { return r.noun == kind && (name == "" || r.name == name) }) {
			if parent == "" || r.parent != nil && r.parent.name == parent {
				r.poll()
			}
		}
	}
	whole := maps.Clone(form)
	whole.Del("Marker")
	answer, fault := f.forward(whole)
	if fault != nil {
		return nil, fault
	}
	result := answer.all(form.Get("Action") + "Result")[0]
	items := result.all(string(kind))
	first, _ := strconv.Atoi(form.Get("Marker"))
	items = items[min(first, len(items)):]
	if len(items) > pageSize {
		items = items[:pageSize]
		result.set("Marker", strconv.Itoa(first+pageSize))
	}
	result.set(string(kind)+"s", "").Children = items
	return f.overlay(answer, kind), nil
}

// overlay corrects the resources in an answer by their records.
func (f *Front) overlay(answer *element, kind noun) *element {
	for _, item := range answer.all(string(kind)) {
		r := f.records[key{kind, item.get(string(kind) + "Identifier")}]
		if r == nil {
			continue
		}
		item.set("PreferredMaintenanceWindow", f.window())
		pending := item.set("PendingModifiedValues", "")
		for _, field := range slices.Sorted(maps.Keys(r.queued)) {
			if field != "DBClusterInstanceClass" { // which the API has no place for
				pending.set(field, r.queued[field])
			}
		}
		if r.status() == resetting {
			pending.set("MasterUserPassword", "****")
		}
		if kind == instance {
			item.set("DBInstanceStatus", r.status())
			if r.status() == "creating" {
				item.remove("Endpoint")
			}
			continue
		}
		item.set("Status", r.status())
		for _, m := range item.all("DBClusterMember") {
			if r.writer != "" {
				m.set("IsClusterWriter", strconv.FormatBool(m.get("DBInstanceIdentifier") == r.writer))
			}
		}
	}
	return answer
}

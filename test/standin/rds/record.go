package rds

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// noun is the API's word for a kind of resource, from which its actions and fields are named.
type noun string

const instance, cluster noun = "DBInstance", "DBCluster"

type key struct {
	noun noun
	name string
}

func targetOf(form url.Values) key {
	if name := form.Get("DBInstanceIdentifier"); name != "" {
		return key{instance, strings.ToLower(name)}
	}
	return key{cluster, strings.ToLower(form.Get("DBClusterIdentifier"))}
}

// query makes a request about the resource, such as "Delete".
func (k key) query(verb string, pairs ...string) url.Values {
	action := verb + string(k.noun)
	if verb == "Describe" {
		action += "s"
	}
	return query(action, append(pairs, string(k.noun)+"Identifier", k.name)...)
}

func (k key) refuse(instanceCode, clusterCode, predicate string) *Fault {
	if k.noun == instance {
		return &Fault{Code: instanceCode, Message: fmt.Sprintf("DB instance %s %s.", k.name, predicate)}
	}
	return &Fault{Code: clusterCode, Message: fmt.Sprintf("DB cluster %s %s.", k.name, predicate)}
}

func (k key) notFound() *Fault {
	return k.refuse("DBInstanceNotFound", "DBClusterNotFoundFault", "not found")
}

func (k key) invalidState(predicate string) *Fault {
	return k.refuse("InvalidDBInstanceState", "InvalidDBClusterStateFault", predicate)
}

// record is what the front knows of a resource beyond what moto does.
type record struct {
	key
	parent   *record
	multiAZ  bool
	password string
	// writer is a cluster's, after a failover.
	writer string
	// queued waits for the maintenance window, by the request's names for the fields.
	queued map[string]string
	// held outranks the status, and stops the steps.
	held  string
	steps []step
}

// step is a status that lasts for a number of polls.
type step struct {
	status string
	polls  int
	then   func()
}

func (r *record) status() string {
	if r.parent != nil && r.parent.multiAZ {
		return cmp.Or(r.held, r.parent.status())
	}
	if len(r.steps) > 0 {
		return cmp.Or(r.held, r.steps[0].status)
	}
	return cmp.Or(r.held, "available")
}

func (f *Front) begin(r *record, status string, then func()) {
	r.steps = append(r.steps, step{status, f.polls, then})
}

// poll counts one description of the resource.
func (r *record) poll() {
	if r.held != "" || len(r.steps) == 0 {
		return
	}
	if r.steps[0].polls == 0 {
		r.finishStep()
	}
	if len(r.steps) > 0 {
		r.steps[0].polls = max(r.steps[0].polls-1, 0)
	}
}

func (r *record) finishStep() {
	done := r.steps[0]
	r.steps = r.steps[1:]
	if done.then != nil {
		done.then()
	}
}

// matching returns records in order of name.
func (f *Front) matching(matches func(*record) bool) []*record {
	found := slices.DeleteFunc(slices.Collect(maps.Values(f.records)), func(r *record) bool { return !matches(r) })
	slices.SortFunc(found, func(a, b *record) int { return cmp.Compare(a.name, b.name) })
	return found
}

func (f *Front) members(of *record) []*record {
	return f.matching(func(r *record) bool { return r.parent == of })
}

// stored returns moto's description of a resource.
func (f *Front) stored(r *record) *element {
	return append(f.must(r.query("Describe")).all(string(r.noun)), &element{})[0]
}

// window is a maintenance window that is open now, or else days away.
func (f *Front) window() string {
	middle := time.Now().UTC()
	if !f.windowOpen {
		middle = f.started.Add(72 * time.Hour)
	}
	const layout = "Mon:15:04"
	return strings.ToLower(middle.Add(-time.Hour).Format(layout) + "-" + middle.Add(time.Hour).Format(layout))
}

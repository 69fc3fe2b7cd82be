package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const banner = "<!-- Made by \"make generate\" from the types in pkg/apis. Edit their comments, and not this file. -->\n\n"

const introduction = `# API reference

These pages list every field of every kind. The [rest of the manual](../../README.md#manual) tells how to use them, and
` + "`kubectl explain`" + ` describes them in a cluster.

- A field is optional unless it is marked as required.
- Most defaults are applied by the controller, so they do not show in a stored resource.
- Where no bound is given, text may have 4096 characters, and a list or a map 256 entries.
- The patterns that some text must match are only in [the CRDs](../../artifacts/crds).

| Kind | ` + "`apiVersion`" + ` | Scope | Short name |
|---|---|---|---|
`

// pages returns the text of an index, and of a page for each package, by file name.
func (a api) pages() map[string]string {
	pages := map[string]string{"README.md": banner + introduction}
	for _, t := range a.reachable() {
		page := t.home.page()
		if pages[page] == "" {
			pages[page] = banner + "# " + cmp.Or(t.home.apiVersion(), "Shared types") + "\n\nThis page is part of the [API reference](README.md).\n"
		}
		pages[page] += a.section(t)
		if t.isKind() {
			pages["README.md"] += row(link(t, nil), code(t.home.apiVersion()), cmp.Or(t.resource("scope"), "Namespaced"), code(t.resource("shortName")))
		}
	}
	return pages
}

// reachable returns each kind, followed by the types that it is the first to use. Those of a package with kinds of
// its own are left to that package's kinds, so that each page begins with one.
func (a api) reachable() (types []*namedType) {
	var borrowed []*namedType
	var visit func(t *namedType)
	visit = func(t *namedType) {
		if slices.Contains(types, t) {
			return
		}
		types = append(types, t)
		for _, ref := range t.uses() {
			if used := a.lookUp(ref); used != nil && used.home == t.home {
				visit(used)
			} else if used != nil {
				borrowed = append(borrowed, used)
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(a)) {
		for _, kind := range a[folder].kinds {
			visit(kind)
		}
	}
	for len(borrowed) > 0 {
		next := borrowed[0]
		borrowed = borrowed[1:]
		visit(next)
	}
	return types
}

func (t *namedType) uses() []typeRef {
	if t.underlying != nil {
		return []typeRef{*t.underlying}
	}
	refs := slices.Clone(t.embedded)
	for _, f := range t.fields {
		refs = append(refs, f.typ)
	}
	return refs
}

func (t *namedType) isKind() bool { return slices.Contains(t.home.kinds, t) }

func (p *apiPackage) page() string {
	name, _, _ := strings.Cut(p.folder, "/")
	return name + ".md"
}

// apiVersion is empty for a package without kinds.
func (p *apiPackage) apiVersion() string {
	if group, found := p.doc.marker("groupName="); found {
		return group + "/" + path.Base(p.folder)
	}
	return ""
}

func (a api) section(t *namedType) string {
	heading := "### "
	if t.isKind() || len(t.home.kinds) == 0 {
		heading = "## "
	}
	paragraphs := []string{heading + t.name, escape(t.prose)}
	if t.underlying != nil {
		paragraphs = append(paragraphs, a.describeValue(t))
	}
	for _, ref := range t.embedded {
		paragraphs[1] += " It has all the fields of " + a.spell(ref, t.home) + "."
	}
	refusals, rows := t.refusals(""), ""
	for _, f := range t.fields {
		rows += a.fieldRow(f, t.home)
		refusals = append(refusals, f.refusals(f.name)...)
	}
	if rows != "" {
		paragraphs = append(paragraphs, "| Field | Type | Description |\n|---|---|---|\n"+strings.TrimSpace(rows))
	}
	if len(refusals) > 0 {
		paragraphs = append(paragraphs, "The API server refuses a bad value with these words:\n"+list(refusals))
	}
	return "\n" + strings.Join(paragraphs, "\n\n") + "\n"
}

// formats are the schema's ways to take several types in one field.
var formats = map[string]string{
	"bool-or-string": "boolean or string",
	"int-or-string":  "integer or string",
	"bytes":          "number or string, at most 1Ei",
	"cores":          "number or string, at most a million",
	"scalar":         "string, number or boolean",
}

func (a api) describeValue(t *namedType) string {
	format, _ := t.marker(validation + "Format=")
	text := "Type: " + strings.Join(append([]string{cmp.Or(formats[format], a.spell(*t.underlying, t.home))}, t.constraints()...), "; ") + "."
	if values := t.home.constants[t.name]; len(values) > 0 {
		text += " Values: `" + strings.Join(values, "`, `") + "`."
	}
	return text
}

// fieldRow has a field's name as a manifest spells it, also where the comment begins with its name in Go. One with no
// comment takes the first sentence of its type's.
func (a api) fieldRow(f field, page *apiPackage) string {
	prose, subject := f.prose, f.goName
	if t := a.lookUp(f.typ); prose == "" && t != nil && len(f.typ.containers) == 0 {
		first, _, _ := strings.Cut(t.prose, ". ")
		prose, subject = strings.TrimSuffix(first, ".")+".", t.name
	}
	if rest, found := strings.CutPrefix(prose, subject+" "); found {
		prose = code(f.name) + " " + rest
	}
	facts := []string{a.spell(f.typ, page)}
	if page.requires(f) {
		facts = append(facts, "**required**")
	}
	return row(code(f.name), strings.Join(append(facts, f.constraints()...), ", "), escape(prose))
}

var builtIn = map[string]string{"bool": "boolean", "int32": "integer", "int64": "integer"}

// spell names a type, with a link from that package's page.
func (a api) spell(ref typeRef, page *apiPackage) (text string) {
	for _, container := range ref.containers {
		text += container + " of "
	}
	switch t := a.lookUp(ref); {
	case t != nil:
		return text + link(t, page)
	case ref.foreign != "":
		return text + fmt.Sprintf("Kubernetes' [%s](https://pkg.go.dev/%s#%[1]s)", ref.name, ref.foreign)
	default:
		return text + cmp.Or(builtIn[ref.name], ref.name)
	}
}

func link(t *namedType, page *apiPackage) string {
	target := "#" + strings.ToLower(t.name)
	if t.home != page {
		target = t.home.page() + target
	}
	return "[" + t.name + "](" + target + ")"
}

func list(refusals []refusal) (text string) {
	for _, r := range refusals {
		if text += "\n- "; r.field != "" {
			text += code(r.field) + ": "
		}
		text += escape(r.message)
	}
	return text
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

var escape = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`).Replace

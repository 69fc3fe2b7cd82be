package crdtest

import (
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"pgregory.net/rapid"
)

type props = apiextensions.JSONSchemaProps

// Fields returns every field below spec and status by its path, such as .spec.tables[].
func (c CRD) Fields() map[string]apiextensions.JSONSchemaProps {
	fields := map[string]props{}
	var walk func(path string, s props)
	walk = func(path string, s props) {
		fields[path] = s
		for name, property := range s.Properties {
			walk(path+"."+name, property)
		}
		if s.Items != nil {
			walk(path+"[]", *s.Items.Schema)
		}
		if s.AdditionalProperties != nil {
			walk(path+"{}", *s.AdditionalProperties.Schema)
		}
	}
	walk(".spec", c.Schema.Properties["spec"])
	walk(".status", c.Schema.Properties["status"])
	return fields
}

// awkward are values that some schema admits and some Go type does not.
var awkward = []any{
	"", " ", "x", "2K", "1e3Gi", "10 GB", "1e999999999", "1e-999999999", "\x00", strings.Repeat("9", 32), "2030-01-01T00:00:00Z", "2030-01-01t00:00:00z", "2030-01-01T00:00:00+99:99",
	0, 1, -1, 0.5, 1e21, math.MaxInt32 + 1, math.MinInt32 - 1, math.MaxInt64, true, []any{}, map[string]any{}, []any{1}, map[string]any{"a": 1},
}

// admitted returns the awkward values that a field admits.
func admitted(s props) []any {
	// Not every API server that we support can be relied on to enforce these formats.
	if strings.HasPrefix(s.Format, "int") {
		s.Format = ""
	}
	validator, _, _ := validation.NewSchemaValidator(&s)
	return slices.DeleteFunc(slices.Clone(awkward), func(value any) bool { return !validator.Validate(value).IsValid() })
}

// Objects generates objects whose every field holds something that its own schema admits. CEL rules and
// required fields are ignored, so this covers more than a server would store.
func (c CRD) Objects() *rapid.Generator[any] {
	return values(props{Properties: map[string]props{"spec": c.Schema.Properties["spec"], "status": c.Schema.Properties["status"]}})
}

func values(s props) *rapid.Generator[any] {
	switch {
	case s.Items != nil:
		return rapid.SliceOfN(values(*s.Items.Schema), 1, 2).AsAny()
	case s.AdditionalProperties != nil:
		return rapid.MapOfN(rapid.Just("key"), values(*s.AdditionalProperties.Schema), 0, 1).AsAny()
	case len(s.Properties) == 0:
		return rapid.SampledFrom(append(admitted(s), nil))
	}
	fields := map[string]*rapid.Generator[any]{}
	for name, property := range s.Properties {
		fields[name] = values(property)
	}
	return rapid.Custom(func(t *rapid.T) any {
		object := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			object[name] = fields[name].Draw(t, name)
		}
		return object
	})
}

// Command boundcrd rewrites the CRD files that it is given, adding what controller-gen's markers cannot
// say: bounds inside types that we embed from Kubernetes, and fields that take several types. It also marks
// each CRD as one that no tool may delete.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// The bounds of a field that has none of its own.
const (
	maxLength  = 4096
	maxEntries = 256
)

// The date-time format alone admits spellings that Go does not parse, such as a lower-case T.
const timePattern = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`

// Parsing a quantity computes the power, which takes for ever if the exponent is long.
const (
	anyExponent   = `([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+)))`
	shortExponent = `([eE](\+|-)?[0-9]{1,2})`
)

func main() {
	for _, path := range os.Args[1:] {
		if err := rewrite(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func rewrite(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The CRD's own Go type would add an empty status.
	var crd struct {
		APIVersion string                                       `json:"apiVersion"`
		Kind       string                                       `json:"kind"`
		Metadata   metadata                                     `json:"metadata"`
		Spec       apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
	}
	if err := yaml.UnmarshalStrict(data, &crd); err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	crd.Metadata.keep()
	for _, version := range crd.Spec.Versions {
		root := version.Schema.OpenAPIV3Schema
		for _, name := range []string{"spec", "status"} {
			boundProperty(root, name)
		}
		for depth := maxDepth; depth > 0 && tooLarge(root); depth-- {
			undescribe(root, depth)
		}
	}
	if data, err = yaml.Marshal(crd); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// A client-side apply keeps a copy of a CRD in an annotation, which may have 256 KiB.
const (
	maxSchemaBytes = 240_000
	maxDepth       = 12
)

func tooLarge(s *apiextensionsv1.JSONSchemaProps) bool {
	data, _ := json.Marshal(s) // It has just been decoded.
	return len(data) > maxSchemaBytes
}

// undescribe drops the descriptions of the fields that lie deeper than that, which are mostly Kubernetes' own.
func undescribe(s *apiextensionsv1.JSONSchemaProps, depth int) {
	if depth < 0 {
		s.Description = ""
	}
	if s.Items != nil {
		undescribe(s.Items.Schema, depth)
	}
	for name, property := range s.Properties {
		undescribe(&property, depth-1)
		s.Properties[name] = property
	}
}

func boundProperty(parent *apiextensionsv1.JSONSchemaProps, name string) {
	if property, ok := parent.Properties[name]; ok {
		bound(&property)
		parent.Properties[name] = property
	}
}

func bound(s *apiextensionsv1.JSONSchemaProps) {
	switch s.Format {
	case "bytes":
		admitNumbers(s)
		boundAmount(s, maxBytes, bytesPattern)
	case "cores":
		admitNumbers(s)
		boundAmount(s, maxCores, coresPattern)
	case "int-or-string":
		s.Type, s.Format, s.XIntOrString, s.Pattern = "", "", true, `^[0-9]{1,9}$`
		setDefault(&s.Minimum, 0)
	case "bool-or-string":
		untype(s)
		s.Enum = values("true", "false", `"true"`, `"false"`, `"True"`, `"False"`, `"TRUE"`, `"FALSE"`)
	case "scalar":
		untype(s)
		setDefault(&s.MaxLength, maxLength)
		ruleOut(s)
	case "int32": // API servers do not enforce the format, and Go cannot decode what overflows it.
		setDefault(&s.Minimum, math.MinInt32)
		setDefault(&s.Maximum, math.MaxInt32)
	case "date-time":
		s.Pattern = cmp.Or(s.Pattern, timePattern)
	}
	if s.XIntOrString {
		s.Pattern = strings.Replace(s.Pattern, anyExponent, shortExponent, 1)
		setDefault(&s.MaxLength, maxLength)
		setDefault(&s.Minimum, math.MinInt32)
		setDefault(&s.Maximum, math.MaxInt32)
	}
	if s.Type == "string" {
		setDefault(&s.MaxLength, maxLength)
	}
	if s.Type == "string" && s.Format != "" {
		ruleOut(s, "true", "false") // The API server lets a list pass for a string that has a format.
	}
	if s.Items != nil {
		setDefault(&s.MaxItems, maxEntries)
		bound(s.Items.Schema)
	}
	if s.AdditionalProperties != nil {
		setDefault(&s.MaxProperties, maxEntries)
		bound(s.AdditionalProperties.Schema)
	}
	for name := range s.Properties {
		boundProperty(s, name)
	}
	boundClaim(s)
}

// admitNumbers lets a string field take a bare number too. The int-or-string extension would refuse
// "cpu: 0.5", and a structural schema has no other union, so the type is dropped and all else ruled out.
func admitNumbers(s *apiextensionsv1.JSONSchemaProps) {
	untype(s)
	s.Minimum = new(0.0)
	ruleOut(s, "true", "false")
}

func untype(s *apiextensionsv1.JSONSchemaProps) {
	s.Type, s.Format, s.XPreserveUnknownFields = "", "", new(true)
}

// ruleOut refuses lists, maps and those values without relying on the schema's type.
func ruleOut(s *apiextensionsv1.JSONSchemaProps, others ...string) {
	s.MaxItems, s.MaxProperties = new(int64(0)), new(int64(0))
	s.Not = &apiextensionsv1.JSONSchemaProps{Enum: values(append(others, "[]", "{}")...)}
}

func values(spellings ...string) (list []apiextensionsv1.JSON) {
	for _, spelling := range spellings {
		list = append(list, apiextensionsv1.JSON{Raw: []byte(spelling)})
	}
	return list
}

func setDefault[T int64 | float64](limit **T, value T) {
	if *limit == nil {
		*limit = &value
	}
}

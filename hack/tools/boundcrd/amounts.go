package main

import (
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const (
	maxBytes = 1 << 60
	maxCores = 1e6
)

// These bounds are no CEL rules, since CEL cannot see a field of two types, and since the API server lets an update
// keep a stored value that breaks one of them. A pattern can only count digits, so the controller checks the rest.
var (
	bytesPattern = named("at_most_1Ei", digits(19, ""), digits(16, "Ki?"), digits(13, "Mi?"), digits(10, "Gi?"), digits(7, "Ti?"), digits(4, "Pi?"),
		digits(1, `E(i|\+?1[6-8])?`), digits(4, `E\+?1[0-5]`), digits(10, `E\+?0?\d`))
	coresPattern = named("at_most_a_million_cores", digits(7, ""), digits(10, "m"))
)

func digits(most int, unit string) string { return fmt.Sprintf(`\d{0,%d}(\.\d*)?%s`, most, unit) }

// named gives a pattern a name, which a refusal then quotes.
func named(name string, spellings ...string) string {
	return fmt.Sprintf(`^(?<%s>(?i:\+?0*(%s)))$`, name, strings.Join(spellings, "|"))
}

func boundAmount(s *apiextensionsv1.JSONSchemaProps, maximum float64, pattern string) {
	setDefault(&s.Maximum, maximum)
	s.AllOf = append(s.AllOf, apiextensionsv1.JSONSchemaProps{Pattern: pattern})
}

// boundClaim bounds the size in Kubernetes' own spec of a claim, if s is one.
func boundClaim(s *apiextensionsv1.JSONSchemaProps) {
	if _, claim := s.Properties["accessModes"]; claim {
		boundAmount(s.Properties["resources"].Properties["requests"].AdditionalProperties.Schema, maxBytes, bytesPattern)
	}
}

// Package crdtest checks a CRD and its Go types with the API server's own validators, and no server.
package crdtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// Own reads a file of the repository.
func Own(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root(), path))
	check(t, err)
	return data
}

// Upstream reads one of the upstream operators' files, which are kept beside the repository in
// shared/samples. It skips the test without them.
func Upstream(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root(), "..", "shared", "samples", path))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the upstream file is not here: %v", err)
	}
	check(t, err)
	return data
}

func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// CRD is a definition with one version.
type CRD struct {
	Schema *apiextensions.JSONSchemaProps

	structural *schema.Structural
	validator  validation.SchemaValidator
	rules      *cel.Validator
}

// Parse fails the test unless an API server would accept the definition.
func Parse(t *testing.T, manifest []byte) CRD {
	t.Helper()
	var external apiextensionsv1.CustomResourceDefinition
	check(t, yaml.Unmarshal(manifest, &external))
	apiextensionsv1.SetDefaults_CustomResourceDefinition(&external)
	var internal apiextensions.CustomResourceDefinition
	check(t, apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, &internal, nil))
	check(t, crdvalidation.ValidateCustomResourceDefinition(t.Context(), &internal).ToAggregate())

	crd := CRD{Schema: internal.Spec.Validation.OpenAPIV3Schema}
	var err error
	crd.structural, err = schema.NewStructural(crd.Schema)
	check(t, err)
	crd.validator, _, err = validation.NewSchemaValidator(crd.Schema)
	check(t, err)
	crd.rules = cel.NewValidator(crd.structural, true, celconfig.PerCallLimit)
	return crd
}

// Admit returns what the server would store for a new object in YAML or JSON, or why it would refuse it.
func (c CRD) Admit(manifest []byte) ([]byte, error) {
	data, err := yaml.YAMLToJSON(manifest)
	if err != nil {
		return nil, err
	}
	var object map[string]any
	if err := utiljson.Unmarshal(data, &object); err != nil {
		return nil, err
	}
	if unknown := pruning.PruneWithOptions(object, c.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown fields %v", unknown)
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, c.structural)
	errs := validation.ValidateCustomResource(nil, object, c.validator)
	if len(errs) == 0 {
		errs, _ = c.rules.Validate(context.Background(), nil, c.structural, object, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	return json.Marshal(object)
}

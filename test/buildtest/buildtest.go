// Package buildtest holds what the tests of all builders share.
package buildtest

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	psaapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"sigs.k8s.io/yaml"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Must panics if err is not nil.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// YAML returns objects as one file.
func YAML(objects ...runtime.Object) string {
	var documents []string
	for _, object := range objects {
		documents = append(documents, string(Must(yaml.Marshal(object))))
	}
	return strings.Join(documents, "---\n")
}

// Golden compares text with a file.
func Golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		Must(0, os.WriteFile(path, []byte(got), 0o644))
	}
	if diff := cmp.Diff(string(Must(os.ReadFile(path))), got); diff != "" {
		t.Errorf("%s (-want +got), or run with -update:\n%s", path, diff)
	}
}

// Violations says how pods depart from the restricted profile, or is empty.
func Violations(template corev1.PodTemplateSpec) string {
	level := psaapi.LevelVersion{Level: psaapi.LevelRestricted, Version: psaapi.LatestVersion()}
	result := policy.AggregateCheckResults(Must(policy.NewEvaluator(policy.DefaultChecks(), nil)).EvaluatePod(level, &template.ObjectMeta, &template.Spec))
	return result.ForbiddenDetail()
}

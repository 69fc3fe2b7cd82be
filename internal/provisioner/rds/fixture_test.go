package rds

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/time/rate"

	"github.com/dbwright/dbwright/internal/provisioner"
)

const password = "first0password"

var (
	node  = provisioner.Node{Namespace: "shop", Name: "orders", UID: "0b7d2c5e-8a41-4f0e-9c36-5d1e7a9b3f20"}
	kinds = map[string]kind{"instance": loneInstance, "multi-az": multiAZ, "aurora": aurora}
)

// settingsFor returns good settings for a database named "orders". Each edit is KEY=VALUE, with @ before an annotation.
func settingsFor(k kind, edits ...string) provisioner.Settings {
	s := provisioner.Settings{
		Parameters:  provisioner.Parameters{"engine": "postgres", "instanceClass": "db.m6gd.large", "allocatedStorage": "100"},
		Annotations: provisioner.Parameters{"cluster-identifier": "orders"},
		Login:       provisioner.Login{Password: password},
		Replicas:    2,
	}
	switch k {
	case loneInstance:
		s.Annotations = provisioner.Parameters{"instance-identifier": "orders"}
	case multiAZ:
		s.Parameters["iops"] = "1000"
	default:
		s.Parameters = provisioner.Parameters{"engine": "aurora-postgresql", "instanceClass": "db.r6g.large"}
	}
	return edited(s, edits...)
}

func edited(s provisioner.Settings, edits ...string) provisioner.Settings {
	s.Parameters, s.Annotations = maps.Clone(s.Parameters), maps.Clone(s.Annotations)
	for _, edit := range edits {
		key, value, _ := strings.Cut(edit, "=")
		if annotation, ok := strings.CutPrefix(key, "@"); ok {
			s.Annotations[annotation] = value
		} else {
			s.Parameters[key] = value
		}
	}
	return s
}

// isolate leaves the SDK nothing to find but an endpoint on loopback, and returns its credentials file's path.
func isolate(t *testing.T, endpoint string) string {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	folder := t.TempDir()
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(folder, "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(folder, "credentials"))
	return filepath.Join(folder, "credentials")
}

// testAccount waits for neither the limiter nor a back-off.
func testAccount(options Options) *Account {
	options.Installation = func(context.Context) (string, error) { return "test", nil }
	a := New(options)
	a.limiter = rate.NewLimiter(rate.Inf, 0)
	a.backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
	return a
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.AllowUnexported(size{}, modification{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

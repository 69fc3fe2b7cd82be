//go:build e2e

package harness

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Check ends the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until condition returns nil.
func Eventually(t testing.TB, condition func() error) {
	t.Helper()
	var last error
	_ = wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = condition()
		return last == nil, nil
	})
	Check(t, last)
}

// Differs returns an error unless got is want.
func Differs(what, got, want string) error {
	if got != want {
		return fmt.Errorf("%s: got %q, want %q", what, got, want)
	}
	return nil
}

// Lacks returns an error unless got contains want.
func Lacks(what, got, want string) error {
	if got == "" || !strings.Contains(got, want) {
		return fmt.Errorf("%s: got %q, want it to contain %q", what, got, want)
	}
	return nil
}

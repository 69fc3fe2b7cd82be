package mycatpod

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/dbwright/dbwright/pkg/resources/mycat"
)

// listen returns a port that takes connections and says nothing, or one that refuses them.
func listen(t *testing.T, open bool) string {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	if t.Cleanup(server.Close); !open {
		server.Close()
	}
	return server.Listener.Addr().String()
}

func TestOpenPortIsNotHealthy(t *testing.T) {
	probes, err := Probes(listen(t, true), "password")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{mycat.StartedPath, mycat.ReadyPath} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		answer := httptest.NewRecorder()
		probes.ServeHTTP(answer, httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil))
		if cancel(); answer.Code != http.StatusServiceUnavailable {
			t.Errorf("%s gave %d", path, answer.Code)
		}
	}
}

func TestOnlyTheRootIsWaitedForWithoutEnd(t *testing.T) {
	up, down := listen(t, true), listen(t, false)
	if err := AwaitPrimaries(t.Context(), []string{up, down, up}, time.Millisecond); err != nil {
		t.Errorf("with a leaf down: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*dialPeriod)
	defer cancel()
	if err := AwaitPrimaries(ctx, []string{down, up}, time.Millisecond); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with the root down: %v", err)
	}
}

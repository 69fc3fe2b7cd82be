package tasks

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/cache"
)

func TestOneTaskAtATimeWithADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		key, woken := cache.NewObjectName("a", "b"), make(chan cache.ObjectName, 8)
		r := NewRunner(time.Minute, 5*time.Second, func(key cache.ObjectName) { woken <- key })
		defer r.Close()
		var started atomic.Int32
		hang := func(ctx context.Context) error {
			started.Add(1)
			<-ctx.Done()
			return ctx.Err()
		}
		pass, endPass := context.WithCancel(t.Context())
		for _, name := range []string{"x", "x", "y"} {
			if err := r.Start(pass, key, name, hang); err != nil {
				t.Error(err)
			}
		}
		endPass()
		if first, second := <-woken, <-woken; first != key || second != key || started.Load() != 2 {
			t.Errorf("%d tasks started", started.Load())
		}
		if err := r.Start(t.Context(), key, "x", hang); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the last task ended with %v", err)
		}
		r.Forget(key)
		if err := r.Start(t.Context(), key, "x", hang); err != nil {
			t.Errorf("a forgotten task left %v", err)
		}
	})
}

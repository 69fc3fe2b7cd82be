package queue

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

func TestRetriesForEverWithCappedBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(klog.NewContext(t.Context(), klog.Logger{}))
		defer cancel()
		var pauses []time.Duration
		last := time.Now()
		d := New("", time.Second, func(context.Context, cache.ObjectName) (time.Duration, error) {
			pauses, last = append(pauses, time.Since(last)), time.Now()
			switch len(pauses) {
			case 100:
				return time.Hour, nil
			case 102:
				cancel()
			}
			return 0, errors.New("failed")
		})
		d.Add(cache.NewObjectName("a", "b"))
		d.Run(ctx, 2)
		if got, want := pauses[98:], []time.Duration{time.Second, time.Second, time.Hour, minBackoff}; !slices.Equal(got, want) {
			t.Errorf("the last pauses were %v, want %v", got, want)
		}
	})
}

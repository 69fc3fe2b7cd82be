// Package loop runs level-triggered work. The cluster is small, so a loop redoes all its work on any event
// and needs no queue of keys.
package loop

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"
)

const retryDelay = time.Second

// A Runner works until its context ends or it cannot go on.
type Runner interface {
	Run(ctx context.Context) error
}

// RunAll runs the parts side by side, and stops them all when one fails.
func RunAll(ctx context.Context, parts ...Runner) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, part := range parts {
		group.Go(func() error { return part.Run(ctx) })
	}
	return group.Wait()
}

// A Signal tells any number of waiters that something has changed. The zero value is ready for use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed by the next Notify. Call it before reading the state, so that no change is missed.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Notify wakes the waiters. It never blocks.
func (s *Signal) Notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Follow notifies on every event of the informers, which must not have been stopped.
func (s *Signal) Follow(informers ...cache.SharedIndexInformer) {
	for _, informer := range informers {
		_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(any) { s.Notify() },
			UpdateFunc: func(_, _ any) { s.Notify() },
			DeleteFunc: func(any) { s.Notify() },
		})
		utilruntime.Must(err)
	}
}

// Repeat calls sync now, after each change and a second after each failure, until ctx ends.
func (s *Signal) Repeat(ctx context.Context, name string, sync func(context.Context) error) {
	for ctx.Err() == nil {
		changed := s.Next()
		var retry <-chan time.Time
		if err := sync(ctx); err != nil {
			retry = time.After(retryDelay)
			if ctx.Err() == nil && !apierrors.IsConflict(err) {
				slog.Warn("Will retry", "loop", name, "err", err)
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-retry:
		}
	}
}

// Until calls try now, after each change and every second, until it succeeds. It returns false if ctx ends first.
func (s *Signal) Until(ctx context.Context, try func() bool) bool {
	for ctx.Err() == nil {
		changed := s.Next()
		if try() {
			return true
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(retryDelay):
		}
	}
	return false
}

// Sleep returns false if ctx ends before d has passed.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

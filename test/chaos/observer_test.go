//go:build e2e

package chaos

import (
	"context"
	"errors"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	h "github.com/dbwright/dbwright/test/harness"
)

// An observer watches the status. An election is over too soon to be caught by polling, and the API server
// is not always there to be asked.
type observer struct {
	mu     sync.Mutex
	latest v1.OpenGaussStatus
	epochs []time.Time // when each new one was seen
}

func observe(ctx context.Context, ns *h.Namespace) *observer {
	o := &observer{latest: ns.Status()}
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		watch, err := ns.Dbwright.OpenGaussV1().OpenGausses(ns.Name).Watch(ctx, metav1.ListOptions{})
		if err != nil {
			return
		}
		defer watch.Stop()
		for event := range watch.ResultChan() {
			if og, ok := event.Object.(*v1.OpenGauss); ok {
				o.record(og.Status)
			}
		}
	}, 100*time.Millisecond)
	return o
}

func (o *observer) record(status v1.OpenGaussStatus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if status.Replication.Epoch > o.latest.Replication.Epoch {
		o.epochs = append(o.epochs, time.Now())
	}
	o.latest = status
}

func (o *observer) status() v1.OpenGaussStatus {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.latest
}

// backingOff is true after two elections in quick succession, until the next would not be held back.
func (o *observer) backingOff() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := len(o.epochs)
	return n >= 2 && time.Since(o.epochs[n-1]) < h.Calm && o.epochs[n-1].Sub(o.epochs[n-2]) < h.Calm
}

// awaitElection returns as soon as one has begun since that epoch. Not every fault causes one, so it gives up
// once silence would have been noticed.
func (o *observer) awaitElection(ctx context.Context, epoch int64) error {
	err := wait.PollUntilContextTimeout(ctx, time.Millisecond, 3*time.Second, true, func(context.Context) (bool, error) {
		status := o.status()
		return status.Replication.Epoch > epoch || h.Electing(status), nil
	})
	if err != nil {
		return errors.New("no election began")
	}
	return nil
}

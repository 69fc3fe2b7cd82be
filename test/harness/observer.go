//go:build e2e

package harness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// An Observer watches the status. An election is over too soon to be caught by polling, and the API server
// is not always there to be asked.
type Observer struct {
	mu      sync.Mutex
	latest  v1.OpenGaussStatus
	epochs  []time.Time // when each new one was seen
	entered map[stage]time.Time
	said    []string
}

type stage struct {
	epoch int64
	phase v1.ElectionPhase
}

// FromCache begins a watch with the state that the API server has cached. One from the very latest state fails,
// on an etcd that reports no progress, unless that kind happens to change again.
const FromCache = "0"

// Observe watches until the test ends.
func (ns *Namespace) Observe() *Observer {
	o := &Observer{latest: ns.Status(), entered: map[stage]time.Time{}}
	go wait.UntilWithContext(ns.t.Context(), func(ctx context.Context) {
		watch, err := ns.Dbwright.OpenGaussV1().OpenGausses(ns.Name).Watch(ctx, metav1.ListOptions{ResourceVersion: FromCache})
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

func (o *Observer) record(status v1.OpenGaussStatus) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if status.Replication.Epoch > o.latest.Replication.Epoch {
		o.epochs = append(o.epochs, time.Now())
	}
	if s := (stage{status.Replication.Epoch, status.Replication.Election.Phase}); o.entered[s].IsZero() {
		o.entered[s] = time.Now()
	}
	for _, c := range status.Conditions {
		o.hear(c.Message)
	}
	for _, m := range status.Members {
		o.hear(m.Message)
	}
	o.latest = status
}

func (o *Observer) hear(message string) {
	if !slices.Contains(o.said, message) {
		o.said = append(o.said, message)
	}
}

// Messages returns all that the status has said of its conditions and members, however briefly, one on each line.
func (o *Observer) Messages() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.Join(o.said, "\n")
}

// Status returns the last that was seen.
func (o *Observer) Status() v1.OpenGaussStatus {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.latest
}

// Entered returns when an epoch's election was first seen in a phase.
func (o *Observer) Entered(epoch int64, phase v1.ElectionPhase) (_ time.Time, seen bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	at, seen := o.entered[stage{epoch, phase}]
	return at, seen
}

// BackingOff is true after two elections in quick succession, until the next would not be held back.
func (o *Observer) BackingOff() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := len(o.epochs)
	return n >= 2 && time.Since(o.epochs[n-1]) < Calm && o.epochs[n-1].Sub(o.epochs[n-2]) < Calm
}

// AwaitElection returns as soon as one has begun since that epoch. Not every fault causes one, so it gives up
// once silence would have been noticed.
func (o *Observer) AwaitElection(ctx context.Context, epoch int64) error {
	err := wait.PollUntilContextTimeout(ctx, time.Millisecond, 3*time.Second, true, func(context.Context) (bool, error) {
		status := o.Status()
		return status.Replication.Epoch > epoch || Electing(status), nil
	})
	if err != nil {
		return errors.New("no election began")
	}
	return nil
}

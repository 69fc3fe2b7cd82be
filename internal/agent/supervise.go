package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// The pause before a failed initialisation, clone or start is tried again doubles between these.
const (
	minRetry = 100 * time.Millisecond
	maxRetry = 5 * time.Second
)

// stuckAfter is the number of failures in a row after which the pause is at its longest.
const stuckAfter = 6

// errWaiting means that nothing can be done until another order comes.
var errWaiting = errors.New("waiting for an order")

// Supervise carries out orders until ctx ends, and then stops the server.
func (a *Agent) Supervise(ctx context.Context) {
	s := supervisor{Agent: a, phase: api.PhaseWaiting}
	for ctx.Err() == nil {
		order, changed := a.order.get()
		var pause <-chan time.Time
		switch err := s.advance(ctx, order); {
		case err == nil:
			s.failure, s.failures = "", 0
			continue
		case errors.Is(err, errWaiting):
			s.enter(order, api.PhaseWaiting)
		default:
			pause = time.After(min(minRetry<<s.failures, maxRetry))
			s.failure, s.failures = err.Error(), min(s.failures+1, stuckAfter)
			progress := s.progress()
			progress.Stuck = s.failures == stuckAfter
			s.publish(order, progress)
		}
		select {
		case <-pause:
		case <-changed: // Also an order that came during the attempt, since it may be the cure.
		case <-ctx.Done():
		}
	}
}

// supervisor is the state of the one goroutine that touches the data and the server.
type supervisor struct {
	*Agent
	phase    api.Phase
	failure  string
	failures int
}

// enter reports a phase in which no server answers.
func (s *supervisor) enter(order api.Order, phase api.Phase) {
	s.phase = phase
	s.publish(order, s.progress())
}

func (s *supervisor) progress() api.Progress {
	return api.Progress{Phase: s.phase, Failure: s.failure, Stranded: s.phase == api.PhaseCloning && s.volume.has(supersededDir)}
}

// advance takes the next step from an empty volume to a running server. The last lasts as long as
// the server does.
func (s *supervisor) advance(ctx context.Context, order api.Order) error {
	assigned := order.Assignment
	systemID, err := s.inspectData()
	switch {
	case err != nil:
		return err
	case assigned.Pod != s.Pod:
		return errWaiting // The world may have moved on since an earlier pod stored this.
	case systemID == "" && assigned.Role == api.Standby:
		return s.clone(ctx, order)
	case systemID == "":
		return s.initialize(ctx, order)
	case assigned.SystemID != "" && assigned.SystemID != systemID:
		return fmt.Errorf("the volume holds another cluster's data (system %s, not %s), which is left untouched", systemID, assigned.SystemID)
	default:
		return s.serve(ctx, order, systemID)
	}
}

func (s *supervisor) initialize(ctx context.Context, order api.Order) error {
	if order.Assignment.SystemID != "" {
		return errors.New("the primary's volume is empty, and a cluster that has had data is never initialised again")
	}
	if order.Account.Version == "" {
		return errWaiting
	}
	s.enter(order, api.PhaseInitializing)
	return s.fill(ctx,
		func(now api.Order) bool {
			return now.Assignment.Role == api.Primary && now.Assignment.SystemID == "" && now.Account.Version == order.Account.Version
		},
		func(ctx context.Context, dir string) error { return s.Engine.Initialize(ctx, dir, order.Account) })
}

func (s *supervisor) clone(ctx context.Context, order api.Order) error {
	upstream := order.Assignment.Upstream
	if upstream.Down || upstream.Address == "" {
		return errWaiting
	}
	s.enter(order, api.PhaseCloning)
	if order.Assignment.Reclone == api.RecloneErase { // The volume may have no room for two copies.
		if err := os.RemoveAll(s.volume.path(supersededDir)); err != nil {
			return err
		}
	}
	config, err := s.config(order.Assignment, false)
	if err != nil {
		return err
	}
	return s.fill(ctx,
		func(now api.Order) bool { return now.Assignment.Upstream.Address == upstream.Address },
		func(ctx context.Context, dir string) error { return s.Engine.Clone(ctx, dir, config) })
}

// fill makes the data directory. It gives up, without an error, when an order makes the work pointless.
func (s *supervisor) fill(ctx context.Context, wanted func(api.Order) bool, write func(context.Context, string) error) error {
	ctx, cancel := s.while(ctx, wanted)
	defer cancel()
	err := s.volume.fill(func(dir string) error { return write(ctx, dir) })
	if ctx.Err() == nil {
		return err
	}
	return nil
}

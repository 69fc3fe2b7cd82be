package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	// A server is examined often just after a change, and then less and less.
	minLook = 20 * time.Millisecond
	maxLook = time.Second

	queryTimeout = 10 * time.Second
	// markTimeout allows for a checkpoint of a busy server.
	markTimeout = 10 * time.Minute
	// stopTimeout leaves time for an abrupt stop within the pod's grace period.
	stopTimeout = (api.GracePeriodSeconds - 10) * time.Second
	// streamGrace is how long a standby stays ready without a stream. It covers a reconnection.
	streamGrace = 3 * time.Second
	// downGrace is how long after its stream has ended a standby still blames the primary, if told that
	// it is down. The controller may be slower to notice a silent node than the standby is.
	downGrace = 20 * time.Second
	// steadyAfter is how long a server must run before its earlier failures are forgiven.
	steadyAfter = 2 * maxRetry
)

// life is what is known about one run of the server.
type life struct {
	*supervisor
	server   engine.Server
	systemID string

	// Of a primary.
	account   string // The version that the server holds.
	proof     *proof
	admitting bool // The configuration is to admit clients.
	serving   bool // It has been seen to.

	// Of a standby.
	streamed time.Time // When it was last known to lack nothing that the primary could send.
	excused  bool      // It streamed until the primary went down.
}

// serve runs the server until it exits, ctx ends, or the data must be replaced.
func (s *supervisor) serve(ctx context.Context, order api.Order, systemID string) error {
	s.enter(order, api.PhaseStarting)
	config, err := s.config(order.Assignment, false)
	if err != nil {
		return err
	}
	server, err := s.Engine.Start(s.volume.path(api.DataDir), config)
	if err != nil {
		return err
	}
	l := &life{supervisor: s, server: server, systemID: systemID}
	reclone, err := l.tend(ctx)

	s.enter(order, api.PhaseStarting)
	stopCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	server.Stop(stopCtx)

	if reclone == "" {
		return err
	}
	slog.Warn("The primary no longer has the WAL that this standby needs; cloning again", "oldData", reclone)
	if reclone == api.RecloneErase {
		return s.volume.setAside(stagingDir)
	}
	return s.volume.setAside(supersededDir)
}

// tend keeps the server in step with the orders, and returns when it should no longer run.
func (l *life) tend(ctx context.Context) (api.Reclone, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var last api.Progress
	began := time.Now()
	for pause := minLook; ; pause = min(pause*5/4, maxLook) {
		order, changed := l.order.get()
		if id := order.Assignment.SystemID; id != "" && id != l.systemID {
			return "", nil
		}
		progress := l.look(ctx, order)
		if progress.Stranded && order.Assignment.Reclone != "" {
			return order.Assignment.Reclone, nil
		}
		l.publish(order, progress)
		if progress.Phase == api.PhaseRunning {
			l.failure = ""
			if time.Since(began) > steadyAfter {
				l.failures = 0
			}
		}
		if progress.Phase != last.Phase || progress.Settled != last.Settled || !slices.Equal(progress.Streaming, last.Streaming) {
			pause = minLook
		}
		last = progress

		select {
		case <-time.After(pause):
		case <-changed:
			pause = minLook
		case <-l.server.Exited():
			return "", l.server.Err()
		case <-ctx.Done():
			return "", nil
		}
	}
}

// look applies the order and examines the server once.
func (l *life) look(ctx context.Context, order api.Order) api.Progress {
	config, err := l.config(order.Assignment, l.admitting)
	if err == nil {
		err = l.server.Configure(config)
	}
	queryCtx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	state, unanswered := l.server.Observe(queryCtx)
	state.Configured = state.Configured && err == nil

	var progress api.Progress
	switch {
	case errors.Is(unanswered, context.DeadlineExceeded):
		progress, err = api.Progress{Phase: api.PhaseStarting}, errors.New("the server does not answer")
	case unanswered != nil:
		// The last run's failure still stands, or a crash loop would show nothing half of the time.
		progress = api.Progress{Phase: api.PhaseStarting, Failure: cmp.Or(state.Complaint, l.failure)}
	case order.Assignment.Role == api.Primary:
		var leadErr error
		progress, leadErr = l.lead(ctx, order, state)
		err = cmp.Or(err, leadErr)
	default:
		progress = l.follow(order.Assignment, state)
	}
	progress.Stranded = state.Stranded
	if err != nil {
		progress.Settled, progress.Failure = false, err.Error()
	}
	return progress
}

// follow judges a standby. One that streamed until its primary went down stays ready, since it is as
// fresh as any, and reads need not stop with writes.
func (l *life) follow(assigned api.Assignment, state engine.State) api.Progress {
	l.excused = assigned.Upstream.Down && (l.excused || time.Since(l.streamed) < downGrace)
	if state.Receiving || l.excused {
		l.streamed = time.Now()
	}
	if state.Receiving && l.volume.has(supersededDir) {
		if err := os.RemoveAll(l.volume.path(supersededDir)); err != nil {
			slog.Error("Could not remove superseded data", "err", err)
		}
	}
	return api.Progress{Phase: api.PhaseRunning, Ready: time.Since(l.streamed) < streamGrace, Settled: state.Configured, Failure: state.Complaint}
}

package agent

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	// stopTimeout leaves time for an abrupt stop within the pod's grace period.
	stopTimeout = (api.GracePeriodSeconds - 10) * time.Second
	// steadyAfter is how long a server must run before its earlier failures are forgiven.
	steadyAfter = 2 * maxRetry
	// standAside is how long a primary stays down if the others can do without it. Its recovery would most
	// likely be in vain, and would slow their election wherever they share a node or a disk.
	standAside = time.Second
)

// Why a server that works is stopped.
var (
	errDeposed    = errors.New("a later epoch has begun")
	errHandedOver = errors.New("it is handing over")
)

var errHung = errors.New("the server does not answer")

// life is what is known about one run of the server.
type life struct {
	*supervisor
	server   engine.Server
	systemID string
	// started means that the server has answered.
	started bool
	// working is since when it has run without a hitch.
	working time.Time
	// timeouts counts the looks in a row at which it has not answered in time.
	timeouts int
	// abort ends the server at once, for that cause. It may be called from any goroutine.
	abort func(cause error)
	// watchers are the goroutines that end with the server.
	watchers sync.WaitGroup

	following
	leading
}

// serve runs the server until it exits, ctx ends, or it cannot go on in its role or with its data.
func (s *supervisor) serve(ctx context.Context, held orders, systemID string) error {
	s.enter(held, api.PhaseStarting)
	if err := s.volume.disown(); err != nil {
		return err
	}
	leads := held.Role == api.Primary && s.whole
	config, err := s.serverConfig(held.Order, leads, false)
	if err != nil {
		return err
	}
	defer s.dropCheck()
	defer s.volume.setAttempt(attempt{})
	if s.prepare(ctx, &config); ctx.Err() != nil {
		return nil
	}
	server, err := s.Engine.Start(s.volume.path(api.DataDir), config)
	if err != nil {
		s.blameCrash(held.Order)
		return serverFailure{err}
	}
	running, end := context.WithCancelCause(context.WithoutCancel(ctx))
	l := &life{supervisor: s, server: server, systemID: systemID, abort: func(cause error) { end(cause); server.Abort() }}
	defer l.watchers.Wait()
	defer end(nil)
	defer l.leaveOffice()
	l.goalSet, l.looked, l.attached, s.whole = time.Now(), time.Now(), config.Upstream != "", false
	if leads {
		l.takeOffice(running, held.Order)
		l.promoted = true
	}

	held, cause := l.tend(ctx, running)
	if !l.started && cause != nil && running.Err() == nil && !isStranded(cause) && !errors.Is(cause, errDeposed) && !errors.Is(cause, engine.ErrRestart) {
		s.suspect(cause)
	}
	if l.dispensable && !errors.Is(cause, errLowering) {
		s.resting = time.Now().Add(standAside)
	}
	return l.finish(ctx, held, cause)
}

// finish stops the server as the cause demands, and does what must follow.
func (l *life) finish(ctx context.Context, held orders, cause error) error {
	stranded, lowering, verified := isStranded(cause), errors.Is(cause, errLowering), errors.Is(cause, errVerified)
	clean := cause == nil || stranded || lowering || errors.Is(cause, errHandedOver)
	l.spent = max(l.spent, l.fenced)
	l.caughtUp = l.caughtUp && errors.Is(cause, engine.ErrRestart)
	switch {
	case lowering:
		l.excuse(held.Order)
	case verified:
		l.server.Abort()
	case !clean:
		l.server.Abort()
		l.blameCrash(held.Order)
	}
	l.stranded = l.stranded || stranded
	l.receiving.Store(false)
	l.enter(held, api.PhaseStarting)
	stopCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	l.server.Stop(stopCtx, held.Successor)
	l.lastRun.Store(clean && (ctx.Err() != nil || held.Drain))

	switch {
	case stranded:
		return l.rejoin(ctx, held, cause, l.end)
	case lowering && ctx.Err() == nil:
		slog.Info("Restarting the server", "cause", cause)
		return nil
	case clean:
		l.blame(held.Order, api.FaultStopped)
		return nil
	case verified, errors.Is(cause, errDeposed), errors.Is(cause, engine.ErrRestart):
		slog.Info("Restarting the server", "cause", cause)
		return nil
	case errors.Is(cause, errHung):
		l.failures = min(l.failures+stuckAfter/2, stuckAfter) // Each such attempt is slow, so two are enough.
		return serverFailure{cause}
	default:
		return serverFailure{cause}
	}
}

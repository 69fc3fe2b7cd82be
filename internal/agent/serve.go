package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	// A server is examined often just after a change, and then less and less.
	minLook = 4 * time.Millisecond
	maxLook = time.Second
	// secondLook is time enough for a server that is dying to stop answering.
	secondLook = 100 * time.Millisecond

	queryTimeout = 10 * time.Second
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

// life is what is known about one run of the server.
type life struct {
	*supervisor
	server   engine.Server
	systemID string
	// started means that the server has answered.
	started bool
	// working is since when it has run without a hitch.
	working time.Time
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
		return err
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
	l.stranded = stranded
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
	default:
		return serverFailure{cause}
	}
}

// tend keeps the server in step with the orders. It returns the last of them, and why the server should
// no longer run, which is nil for a plain stop.
func (l *life) tend(ctx, running context.Context) (orders, error) {
	looking, cancel := context.WithCancel(running)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	var last api.Progress
	var doubted bool
	for pause := minLook; ; pause = min(pause*9/8, maxLook) {
		held, changed := l.orders.get()
		_, news := l.heard.get()
		_, newcomer := l.addresses.get()
		_, replied := l.inquiry.get()
		switch {
		case l.epoch != 0 && (held.Epoch != l.epoch || held.Role != api.Primary):
			return held, errDeposed
		case held.SystemID != "" && held.SystemID != l.systemID:
			return held, nil
		}
		progress, err := l.look(looking, running, held)
		if err != nil {
			return held, err
		}
		// A dying primary loses its standbys first. On that word they would leave their Service for as long as it is down.
		if doubted = !doubted && lostStandby(last, progress); doubted {
			progress.Streaming, pause = last.Streaming, secondLook
		}
		if l.shielded.Load() && !progress.Ready {
			continue // A server that is held may not answer.
		}
		l.publish(held, progress)
		l.forgive(progress.Phase)
		if !doubted && (progress.Phase != last.Phase || progress.Settled != last.Settled || !slices.Equal(progress.Streaming, last.Streaming)) {
			pause = minLook
		}
		last = progress

		select {
		case <-time.After(pause):
		case <-changed:
			pause = minLook
		case <-newcomer:
			pause = minLook
		case <-replied:
			pause = minLook
		case <-news:
			if l.isFenced() || l.lastWord(held.Order).Inquiry != "" {
				pause = minLook // Others wait for this standby to attach, or to reply.
			}
		case <-l.server.Exited():
			return held, cmp.Or(context.Cause(running), l.server.Err())
		case <-looking.Done():
			return held, context.Cause(running)
		}
	}
}

// forgive forgets earlier failures once the server has worked for a while. Catching up does not count, as that ends in an audit.
func (l *life) forgive(phase api.Phase) {
	if phase == api.PhaseRunning {
		l.failure = ""
	}
	switch {
	case phase != api.PhaseRunning || l.receiving.Load() && !l.caughtUp:
		l.working = time.Time{}
	case l.working.IsZero():
		l.working = time.Now()
	case time.Since(l.working) > steadyAfter:
		l.failures = 0
		if l.caughtUp || l.epoch != 0 {
			l.repair, l.repairs = "", 0
		}
	}
}

func lostStandby(last, now api.Progress) bool {
	return now.Ready && slices.ContainsFunc(last.Streaming, func(member string) bool { return !slices.Contains(now.Streaming, member) })
}

// look applies the orders and examines the server once. An error ends the server's run.
func (l *life) look(ctx, running context.Context, held orders) (api.Progress, error) {
	// A primary whose epoch's records are in its data was promoted before, and is being started again.
	verifying := held.Role == api.Primary && l.epoch == 0 && l.volume.lineage().Epoch == held.Epoch
	if held.Role == api.Primary && l.epoch == 0 && !verifying {
		if l.fenced != held.Epoch || l.spent == held.Epoch {
			return api.Progress{}, engine.ErrRestart
		}
		l.takeOffice(running, held.Order)
	}
	failure := l.configure(ctx, held.Order)
	queryCtx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	state, unanswered := l.server.Observe(queryCtx)
	state.Configured = state.Configured && failure == nil
	if unanswered == nil {
		l.tell(state)
	}

	var progress api.Progress
	var end error
	switch {
	case errors.Is(unanswered, context.DeadlineExceeded):
		progress = api.Progress{Phase: api.PhaseStarting, Failure: "the server does not answer"}
	case errors.Is(unanswered, engine.ErrDamaged) && (l.epoch == 0 || !l.started):
		return progress, unanswered
	case unanswered != nil:
		// The last run's failure still stands, or a crash loop would show nothing half of the time.
		progress = api.Progress{Phase: api.PhaseStarting, Failure: cmp.Or(state.Complaint, l.failure), Stuck: errors.Is(unanswered, engine.ErrUnfitImage)}
	case verifying && held.Successor != "":
		return progress, errHandedOver
	case verifying:
		progress, end = l.verify(queryCtx, held.Order, state.Configured)
	case held.Role == api.Primary:
		progress, end = l.lead(ctx, held, state)
	default:
		progress, end = l.follow(queryCtx, held.Order, state)
	}
	if l.epoch == 0 {
		progress.Footing = l.footing()
		progress.Stranded = progress.Stranded || unanswered != nil && state.Stranded
	}
	obstacle := l.obstacle(held.Order, state, unanswered == nil)
	if isStranded(obstacle) {
		progress.Stranded, progress.Ready, progress.Failure = true, false, cmp.Or(progress.Failure, obstacle.Error())
	}
	if !isStranded(obstacle) || l.mayRejoin(held.Order) {
		end = cmp.Or(end, obstacle)
	}
	if failure != nil {
		progress.Settled, progress.Failure = false, failure.Error()
	}
	return progress, end
}

func (l *life) configure(ctx context.Context, order api.Order) error {
	config, err := l.serverConfig(order, l.epoch != 0, l.admitting)
	if err != nil {
		return err
	}
	if config.Upstream != "" {
		l.end, l.attached = engine.End{}, true
	}
	l.review(ctx, config)
	config.Parameters = l.parameters()
	return l.server.Configure(config)
}

package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
)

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
		if held.SystemID != "" && held.SystemID != l.systemID {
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
		if progress.Ready || !l.shielded.Load() { // A server that is held may not answer.
			l.publish(held, progress)
		}
		l.forgive(progress.Phase)
		if !doubted && movedOn(last, progress) {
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
			pause = l.afterNews(held.Order, pause)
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

// afterNews shortens the pause of a standby that others wait for, to attach or to reply.
func (l *life) afterNews(order api.Order, pause time.Duration) time.Duration {
	if l.isFenced() || l.lastWord(order).Inquiry != "" {
		return minLook
	}
	return pause
}

// hangs reports whether a standby has let every look time out for too long. A primary's standbys see to that.
func (l *life) hangs(unanswered error) bool {
	if l.timeouts++; l.epoch != 0 || !errors.Is(unanswered, context.DeadlineExceeded) {
		l.timeouts = 0
	}
	return time.Duration(l.timeouts)*queryTimeout >= maxStall
}

func movedOn(last, now api.Progress) bool {
	return now.Phase != last.Phase || now.Settled != last.Settled || !slices.Equal(now.Streaming, last.Streaming)
}

func lostStandby(last, now api.Progress) bool {
	return now.Ready && slices.ContainsFunc(last.Streaming, func(member string) bool { return !slices.Contains(now.Streaming, member) })
}

// look applies the orders and examines the server once. An error ends the server's run.
func (l *life) look(ctx, running context.Context, held orders) (api.Progress, error) {
	// A primary whose epoch's records are in its data was promoted before, and is being started again.
	verifying := held.Role == api.Primary && l.epoch == 0 && l.volume.lineage().Epoch == held.Epoch
	switch {
	case l.epoch != 0 && (held.Epoch != l.epoch || held.Role != api.Primary):
		return api.Progress{}, errDeposed
	case held.Role != api.Primary || l.epoch != 0 || verifying:
	case l.fenced != held.Epoch || l.spent == held.Epoch:
		return api.Progress{}, engine.ErrRestart
	default:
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
	case l.hangs(unanswered):
		return progress, errHung
	case errors.Is(unanswered, context.DeadlineExceeded):
		progress = api.Progress{Phase: api.PhaseStarting, Failure: errHung.Error()}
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
		progress.Stranded = progress.Stranded || unanswered != nil && state.Stranded || !l.caughtUp && l.beyondRetries(held.Order)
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

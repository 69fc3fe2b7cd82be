package agent

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	// streamGrace is how long a standby stays ready without a stream. It covers a reconnection.
	streamGrace = 3 * time.Second
	// maxLag is how far replay may be behind the primary on a ready standby. It is twice as long as a
	// query may hold replay up.
	maxLag = time.Minute
)

// following is what is known about a server that runs as a standby.
type following struct {
	// attached means that it has had an upstream in this run.
	attached bool
	// end is that of its log, for as long as it is sure to receive nothing.
	end engine.End
	// fenced is the last epoch in which it has told its position.
	fenced int64

	// lacked is where the primary's log ended when it was first heard in this run.
	lacked *api.LSN
	// streamed is when it was last known to lack nothing that the primary could send.
	streamed time.Time
	// goal is where the primary's log ended at goalSet. It moves on when replay has reached it.
	goal    api.LSN
	goalSet time.Time
	// replayed is how far replay had come when it was last looked at, and stalled how long it has stood there in vain.
	replayed api.LSN
	looked   time.Time
	stalled  time.Duration
}

// follow does the duties of a standby, fenced or not. An error ends the server's run.
func (l *life) follow(ctx context.Context, order api.Order, state engine.State) (api.Progress, error) {
	beat := l.lastBeat(order)
	joined := order.Role == api.Standby && l.volume.lineage().Epoch == order.Epoch && l.asked == ""
	receiving := joined && state.Receiving
	l.receiving.Store(receiving)
	progress := api.Progress{Phase: api.PhaseRunning, Settled: state.Configured && joined, Failure: state.Complaint}

	var err error
	if joined {
		l.lag.replay(order.Epoch, state.End)
		err = errors.Join(l.catchUp(ctx, state.End, receiving, beat), l.keepUp(ctx, order, receiving, beat))
	} else if state.Configured {
		err = l.stand(ctx, order, &progress)
	}
	// Behind a firewall it hears of no position to catch up with, and goes by its stream.
	progress.Ready = l.fresh(state.End, receiving, beat) && (l.caughtUp || receiving && beat == nil)
	return outcome(progress, err)
}

// outcome passes an error on if it ends a standby's run. Any other is only reported.
func outcome(progress api.Progress, err error) (api.Progress, error) {
	switch {
	case errors.Is(err, engine.ErrRestart), errors.Is(err, engine.ErrDamaged), isStranded(err):
		return progress, err
	case err != nil:
		progress.Failure = err.Error()
	}
	return progress, nil
}

// catchUp notes when a standby holds all that its primary had when the two met, and with that all that it can
// have acknowledged in earlier runs.
func (l *life) catchUp(ctx context.Context, replayed api.LSN, receiving bool, beat *api.Heartbeat) error {
	if l.caughtUp || beat == nil {
		return nil
	}
	if l.lacked == nil || *l.lacked > beat.End {
		l.lacked = &beat.End
	}
	if !receiving || replayed < *l.lacked {
		return nil
	}
	// What a new copy suffers from is the primary's, and no further clone would cure it.
	err := l.server.Audit(ctx)
	if l.flawed = errors.Is(err, engine.ErrDamaged); l.flawed && !l.cloned {
		return err
	} else if err != nil {
		slog.Warn("Not every database could be opened", "cause", err)
	}
	l.caughtUp, l.cloned = true, false
	return nil
}

func (s *supervisor) footing() api.Footing {
	switch {
	case s.caughtUp:
		return ""
	case time.Since(s.booted) < api.BootGrace:
		return api.FootingBoot
	default:
		return api.FootingDisk
	}
}

func (f *following) isFenced() bool { return f.end != engine.End{} }

// fence asks for the end of the log, until that is known.
func (l *life) fence(ctx context.Context) (err error) {
	if !l.isFenced() {
		l.end, err = l.server.Fence(ctx)
	}
	return err
}

// fresh judges a standby's readiness. One that streamed until its primary fell silent stays ready, since
// it is as fresh as any: reads go on, and it can be promoted without waiting for a probe.
func (l *life) fresh(replayed api.LSN, receiving bool, beat *api.Heartbeat) bool {
	lagging := time.Since(l.goalSet) > maxLag
	if beat == nil && !lagging || beat != nil && (replayed >= l.goal || l.goal > beat.End) {
		l.goalSet, lagging = time.Now(), false
		if beat != nil {
			l.goal = beat.End
		}
	}
	if receiving || beat == nil && time.Since(l.streamed) < streamGrace {
		l.streamed = time.Now()
	}
	return time.Since(l.streamed) < streamGrace && !lagging
}

// stand fences the server, and attaches it once its position is found to lie on the primary's history.
func (l *life) stand(ctx context.Context, order api.Order, progress *api.Progress) error {
	if err := l.fence(ctx); !l.isFenced() {
		return err
	}
	word, whole := l.lastWord(order), api.Position{Epoch: l.end.Epoch, LSN: l.end.Whole}
	// A primary's data files may hold the changes of records that its log has lost, and that nobody else has.
	cause, shortened := errDiverged, l.volume.lineage().Led && word.Outlasts(whole)
	if shortened {
		cause = errShortened
	}
	switch {
	case order.Role == api.Fenced:
		l.fenced, progress.Settled = order.Epoch, true
		progress.Position, progress.Whole = l.end.Position, l.end.Whole
	case l.asked != "":
		l.reply.update(func(r *api.Reply) { *r = api.Reply{Inquiry: l.asked, End: l.end.Whole, CaughtUp: l.caughtUp} })
	case word.Continues(l.end.Position) && !shortened:
		if err := l.volume.setLineage(lineage{Epoch: order.Epoch}); err != nil {
			return err
		}
		return l.configure(ctx, order)
	case word.Stage != api.StagePromoted:
	case l.attached:
		return engine.ErrRestart // The position may count half a record, which a restart drops.
	case l.mayRejoin(order):
		return cause
	default:
		progress.Stranded, progress.Failure = true, cause.Error()
	}
	return nil
}

// keepUp does what an attached standby owes to the others and to its own volume.
func (l *life) keepUp(ctx context.Context, order api.Order, receiving bool, beat *api.Heartbeat) error {
	// A server that answers has reached a consistent state.
	if err := l.volume.setLineage(lineage{Epoch: order.Epoch}); err != nil || !receiving {
		return err
	}
	needs := l.others(order)
	for i := 0; beat != nil && i < len(needs); i++ {
		if told := slices.IndexFunc(beat.Needs, func(n api.Need) bool { return n.Member == needs[i].Member }); told >= 0 {
			needs[i] = beat.Needs[told]
		}
	}
	_, err := l.server.RetainWAL(ctx, needs)
	if l.caughtUp {
		return errors.Join(err, l.volume.dropSuperseded())
	}
	return err
}

// others returns a need for every other member and then for the archive, with no position.
func (l *life) others(order api.Order) (needs []api.Need) {
	for _, name := range l.fellows(order) {
		needs = append(needs, api.Need{Member: name})
	}
	if order.Archiving {
		needs = append(needs, api.Need{Member: archiveNeed})
	}
	return needs
}

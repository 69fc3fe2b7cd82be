package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// A rewind that fails before it has changed anything is tried again, this often and this soon.
const (
	rewindAttempts = 3
	rewindPause    = time.Second
)

// The pause before a clone that has not helped is given up for another doubles between these.
const (
	minRepairPause = 10 * time.Second
	maxRepairPause = 10 * time.Minute
)

// maxStall is how long a standby that reaches its primary may neither stream nor replay.
const maxStall = 30 * time.Second

// strandedError says why a standby cannot follow the primary with the data that it has.
type strandedError string

func (e strandedError) Error() string { return string(e) }

const (
	errDiverged  strandedError = "it holds records that the primary does not"
	errBehind    strandedError = "the primary does not have the WAL that it needs"
	errUnusable  strandedError = "its data is incomplete"
	errStalled   strandedError = "it makes no progress, even after a restart"
	errShortened strandedError = "its log has come back shorter than it had been flushed"
	errBroken    strandedError = "its server fails again and again"
)

// serverFailure is one for which the data may be to blame.
type serverFailure struct{ error }

func (f serverFailure) Unwrap() error { return f.error }

// repairing paces the clones of a standby that has had data.
type repairing struct {
	// dataFails means that the last failure was a serverFailure.
	dataFails bool
	// cloned means that the data is a new copy, on which no server has caught up yet.
	cloned bool
	// flawed means that it came with a database that opens no session, so other copies are no better.
	flawed bool
	// repair is the cause of the latest, and repairs their number since the member last worked.
	repair  string
	repairs int
	// repaired is when the last attempt ended, and retry when the next may follow one that failed.
	repaired, retry time.Time
}

// pause is how long after the last clone the data is given up again. The first time, that is at once.
func (r *repairing) pause() time.Duration {
	if r.repairs == 0 {
		return 0
	}
	return min(minRepairPause<<min(r.repairs-1, 16), maxRepairPause)
}

// beyondRetries reports whether a standby keeps failing, and a clone may help. Until it may have one it tries
// on, as its data may be needed. A full volume is no fault of the data.
func (s *supervisor) beyondRetries(order api.Order) bool {
	return s.failures == stuckAfter && s.dataFails && order.Role == api.Standby && !s.volume.full()
}

func isStranded(cause error) bool {
	_, stranded := errors.AsType[strandedError](cause)
	return stranded
}

// obstacle returns what keeps a standby from following its primary for good, if anything.
func (l *life) obstacle(order api.Order, state engine.State, answered bool) error {
	data := l.volume.lineage()
	attached := data.Epoch == order.Epoch
	switch {
	case order.Role != api.Standby:
		return nil
	case attached && state.Stranded:
		return errBehind
	case !attached && !answered && data.Partial:
		return errUnusable // The primary that was to make it whole has gone.
	case !attached && !answered && state.Stranded:
		return fmt.Errorf("%w: %s", errUnusable, state.Complaint)
	}

	return l.timeStall(state, attached && state.Starved && l.lastBeat(order) != nil)
}

// timeStall returns the cure for a standby that has tried in vain for too long. A receiver that is being
// turned away seems busy, or even to stream, now and then. So such a look only winds the clock back by its
// own length, and only new log shows that a restart has helped.
func (l *life) timeStall(state engine.State, trying bool) error {
	step := min(time.Since(l.looked), 2*maxLook)
	switch {
	case state.End != l.replayed:
		l.stalled = 0
	case trying:
		l.stalled += step
	default:
		l.stalled = max(l.stalled-step, 0)
	}
	l.replayed, l.looked = state.End, time.Now()
	if state.Receiving && state.End > l.stalledAt {
		l.stalledBefore = false
	}
	switch {
	case l.stalled < maxStall:
		return nil
	case l.stalledBefore:
		l.stalled = maxStall
		return errStalled
	default:
		l.stalledBefore, l.stalledAt = true, state.End
		return engine.ErrRestart
	}
}

// mayRejoin reports whether a stranded standby has leave to touch its data, and a primary to copy.
func (s *supervisor) mayRejoin(order api.Order) bool {
	return order.Reclone != "" && s.lastBeat(order) != nil && time.Since(s.repaired) >= s.pause()
}

// rejoin rewinds the data of a stopped standby or, failing that, sets it aside for a clone. end is that of its
// log, if it has told it.
func (s *supervisor) rejoin(ctx context.Context, held orders, cause error, end engine.End) error {
	s.stranded = held.Role == api.Standby
	data := s.volume.lineage()
	precious := held.Winner != api.Position{} && data.Epoch != held.Epoch && !data.Partial &&
		(end == engine.End{} || held.Winner.Compare(api.Position{Epoch: end.Epoch, LSN: end.Whole}) < 0)
	ctx, cancel := s.while(ctx, func(now orders) bool { return sameTerm(now.Order, held.Order) && now.Upstream == held.Upstream })
	defer cancel()
	if errors.Is(cause, errDiverged) && held.Reclone == api.RecloneErase && !precious {
		slog.Warn("This standby has diverged from the primary; rewinding")
		s.enter(held, api.PhaseRewinding)
		if cause = s.rewind(ctx, held.Order); cause == nil {
			return nil
		}
	}
	// If it was the primary that failed, this data may be needed to replace it.
	if ctx.Err() != nil || !s.mayRejoin(held.Order) {
		return errWaiting
	}
	slog.Warn("This standby cannot follow the primary; cloning again", "cause", cause, "oldData", held.Reclone, "preserved", precious)
	s.stalledBefore, s.repair, s.repairs = false, cause.Error(), s.repairs+1
	if precious {
		return s.volume.preserve(data.Epoch)
	}
	return s.volume.setAside(!errors.Is(cause, errUnusable) && !errors.Is(cause, errShortened) && !s.volume.lineage().Partial)
}

func (s *supervisor) rewind(ctx context.Context, order api.Order) error {
	commit := func() error { return s.volume.setLineage(lineage{Partial: true}) }
	for attempt := 1; ; attempt++ {
		err := s.copyFrom(order, func(config engine.Config, primary engine.Tunnel) error {
			return s.Engine.Rewind(ctx, s.volume.path(api.DataDir), config, primary, commit)
		})
		if err == nil {
			return s.volume.setLineage(lineage{Epoch: order.Epoch, Partial: true})
		}
		if attempt == rewindAttempts || s.volume.lineage().Partial || !sleep(ctx, rewindPause) {
			return err
		}
	}
}

// sleep reports whether that much time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// The pause before a failed initialisation, clone or start is tried again doubles between these.
const (
	minRetry = 100 * time.Millisecond
	maxRetry = 5 * time.Second
)

// stuckAfter is the number of failures in a row after which the pause is at its longest.
const stuckAfter = 6

// errWaiting means that nothing can be done until another order or a heartbeat comes.
var errWaiting = errors.New("waiting for an order")

// supervisor is the state of the one goroutine that touches the data and the server.
type supervisor struct {
	*Agent
	phase    api.Phase
	stranded bool
	failure  string
	failures int
	// resting is the time before which no server is started.
	resting time.Time
	// stalledBefore means that a restart has been tried on a standby that has not streamed past stalledAt since.
	stalledBefore bool
	stalledAt     api.LSN

	// led is the last epoch in which this agent has run a primary, and whole means that the next may start as one.
	led   int64
	whole bool
	// spent is the last epoch in which an earlier run may have told a position. The member may have been chosen
	// for log that it has lost since, or have been promoted already, so it is not promoted in that epoch.
	spent int64
	// asked is the inquiry for which a standby has been left without an upstream.
	asked string
	// caughtUp means that a standby has held all that it ever acknowledged, and has not stopped unasked since.
	caughtUp bool

	repairing
	tuning
}

func (a *Agent) supervise(ctx context.Context) {
	s := supervisor{Agent: a, phase: api.PhaseWaiting, spent: a.inherited.Epoch}
	for sleep(ctx, time.Until(s.resting)) && ctx.Err() == nil {
		held, changed := a.orders.get()
		_, news := a.heard.get()
		var pause <-chan time.Time
		s.stranded = s.beyondRetries(held.Order)
		switch err := s.advance(ctx, held); {
		case err == nil:
			s.failure, s.failures, s.dataFails = "", 0, false
			continue
		case errors.Is(err, errWaiting):
			s.enter(held, api.PhaseWaiting)
			pause = time.After(maxRetry)
		default:
			_, failed := errors.AsType[serverFailure](err)
			s.dataFails = failed && !errors.Is(err, engine.ErrUnfitImage)
			pause, news = time.After(max(min(minRetry<<s.failures, maxRetry), time.Until(s.retry))), nil
			s.failure, s.failures = err.Error(), min(s.failures+1, stuckAfter)
			s.stranded = s.stranded || s.beyondRetries(held.Order)
			progress := s.progress()
			progress.Stuck = s.failures == stuckAfter
			s.publish(held, progress)
		}
		select {
		case <-pause:
		case <-news:
		case <-changed: // Also an order that came during the attempt, since it may be the cure.
		case <-ctx.Done():
		}
	}
}

// enter reports a phase in which no server answers.
func (s *supervisor) enter(held orders, phase api.Phase) {
	s.phase = phase
	s.publish(held, s.progress())
}

func (s *supervisor) progress() api.Progress {
	return api.Progress{Phase: s.phase, Failure: s.failure, Stranded: s.stranded, Repair: s.repair, Footing: s.footing()}
}

// advance takes the next step from an empty volume to a running server. The last lasts as long as
// the server does.
func (s *supervisor) advance(ctx context.Context, held orders) error {
	systemID, damage := s.inspectData()
	data := s.volume.lineage()
	if held.Pod != s.Pod || held.Timeout == 0 {
		return errWaiting // The world may have moved on since an earlier pod stored this.
	}
	if held.SystemID != "" && held.SystemID != systemID {
		s.blame(held.Order, api.FaultDataLost)
	}
	switch {
	case errors.Is(damage, fs.ErrNotExist) && held.Role == api.Standby:
		return s.rejoin(ctx, held, errUnusable, engine.End{})
	case damage != nil && s.beyondRetries(held.Order) && s.mayRejoin(held.Order):
		return s.rejoin(ctx, held, fmt.Errorf("%w: %w", errUnusable, damage), engine.End{})
	case damage != nil:
		return serverFailure{damage}
	case systemID == "":
		return s.obtain(ctx, held)
	case held.SystemID != "" && held.SystemID != systemID:
		return fmt.Errorf("the volume holds another cluster's data (system %s, not %s), which is left untouched", systemID, held.SystemID)
	case held.Role == api.Primary && data.Epoch != held.Epoch:
		s.blame(held.Order, api.FaultInterrupted)
		return errWaiting
	case held.Successor != "":
		s.blame(held.Order, api.FaultStopped)
		return errWaiting
	case data.Partial && (data.Epoch != held.Epoch || s.failures == stuckAfter):
		s.report.update(func(r *api.Report) { r.SystemID = "" }) // No election need wait for it.
		return s.rejoin(ctx, held, errUnusable, engine.End{})
	case s.beyondRetries(held.Order) && s.mayRejoin(held.Order):
		return s.rejoin(ctx, held, fmt.Errorf("%w: %s", errBroken, s.failure), engine.End{})
	case held.Role == api.Primary:
		return s.reopen(ctx, held, systemID)
	default:
		return s.serve(ctx, held, systemID)
	}
}

// obtain gets data for an empty volume.
func (s *supervisor) obtain(ctx context.Context, held orders) error {
	last, _ := s.heard.get()
	switch {
	case s.volume.lineage().Kept && (held.Role == api.Fenced || last.epoch == held.Epoch && last.silent):
		return s.volume.restore() // The primary was lost before its clone was done, and this may replace it.
	case held.Role == api.Standby:
		return s.clone(ctx, held)
	case held.Role == api.Fenced:
		return errWaiting
	case held.SystemID != "":
		return errors.New("the primary's volume is empty, and a cluster that has had data is never initialised again")
	case held.account.Version == "":
		return errWaiting
	}
	wanted := func(now orders) bool { return now.SystemID == "" && now.account.Version == held.account.Version }
	if held.account.Restore != nil {
		return s.restore(ctx, held, wanted)
	}
	s.enter(held, api.PhaseInitializing)
	return s.fill(ctx, held, wanted, func(ctx context.Context, dir string) error { return s.Engine.Initialize(ctx, dir, held.account) })
}

func (s *supervisor) clone(ctx context.Context, held orders) error {
	s.stranded = s.volume.has(supersededDir) || s.repair != ""
	if s.lastBeat(held.Order) == nil {
		if !s.volume.has(supersededDir) {
			s.reply.update(func(r *api.Reply) { *r = api.Reply{Inquiry: s.lastWord(held.Order).Inquiry} })
		}
		return errWaiting
	}
	began := time.Now()
	s.enter(held, api.PhaseCloning)
	if held.Reclone == api.RecloneErase && (s.failures > 0 || !s.volume.roomy()) {
		if err := s.volume.dropSuperseded(); err != nil {
			return err
		}
	}
	err := s.fill(ctx, held,
		func(now orders) bool { return now.Upstream == held.Upstream },
		func(ctx context.Context, dir string) error {
			return s.copyFrom(held.Order, func(config engine.Config, primary engine.Tunnel) error {
				return s.Engine.Clone(ctx, dir, config, primary)
			})
		})
	if s.repaired, s.cloned = time.Now(), err == nil; err == nil {
		return nil
	}
	s.retry = time.Now().Add(min(time.Since(began), maxRepairPause)) // A clone that fails late has cost the primary much.
	switch {
	case s.volume.roomy():
	case s.volume.has(supersededDir):
		return fmt.Errorf("%w; the volume has no room beside the old data, which may be the only second copy: grow it, or replace this member", err)
	case len(s.volume.preserved()) > 0:
		return fmt.Errorf("%w; the volume has no room beside the preserved data: grow it, or delete that", err)
	}
	return err
}

// copyFrom gives a clone or a rewind its ways to the order's primary.
func (s *supervisor) copyFrom(order api.Order, copyData func(engine.Config, engine.Tunnel) error) error {
	config, err := s.config(order, false)
	if err != nil {
		return err
	}
	config.Upstream = order.Upstream.Address
	primary, err := s.dial(config.Upstream)
	if err != nil {
		return err
	}
	defer primary.Close()
	return copyData(config, primary.Tunnel)
}

// fill makes the data directory. It gives up, without an error, when an order makes the work pointless.
func (s *supervisor) fill(ctx context.Context, held orders, wanted func(orders) bool, write func(context.Context, string) error) error {
	ctx, cancel := s.while(ctx, func(now orders) bool { return sameTerm(now.Order, held.Order) && wanted(now) })
	defer cancel()
	if err := s.volume.setLineage(lineage{Epoch: held.Epoch, Led: held.Role == api.Primary, Kept: s.volume.lineage().Kept}); err != nil {
		return err
	}
	err := s.volume.fill(func(dir string) error { return write(ctx, dir) })
	if s.whole = err == nil && held.Role == api.Primary; ctx.Err() == nil {
		return err
	}
	return nil
}

package agent

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// A rewind that fails before it has changed anything is tried again, this often and this soon.
const (
	rewindAttempts = 3
	rewindPause    = time.Second
)

// Why a standby cannot follow the primary with the data that it has.
var (
	errDiverged = errors.New("it holds records that the primary does not")
	errBehind   = errors.New("the primary does not have the WAL that it needs")
	errUnusable = errors.New("its data is incomplete")
)

// mayRejoin reports whether a stranded standby has leave to touch its data, and a primary to copy.
func (a *Agent) mayRejoin(order api.Order) bool {
	return order.Reclone != "" && a.lastBeat(order) != nil
}

// rejoin rewinds the data of a stopped standby or, failing that, sets it aside for a clone.
func (s *supervisor) rejoin(ctx context.Context, held orders, cause error) error {
	s.stranded = held.Role == api.Standby
	ctx, cancel := s.while(ctx, func(now orders) bool { return sameTerm(now.Order, held.Order) && now.Upstream == held.Upstream })
	defer cancel()
	if errors.Is(cause, errDiverged) && held.Reclone == api.RecloneErase {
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
	slog.Warn("This standby cannot follow the primary; cloning again", "cause", cause, "oldData", held.Reclone)
	return s.volume.setAside(!errors.Is(cause, errUnusable) && !s.volume.lineage().Partial)
}

func (s *supervisor) rewind(ctx context.Context, order api.Order) error {
	config, err := s.config(order, false)
	if err != nil {
		return err
	}
	config.Upstream = order.Upstream.Address
	for attempt := 1; ; attempt++ {
		err := s.Engine.Rewind(ctx, s.volume.path(api.DataDir), config, func() error { return s.volume.setLineage(lineage{Partial: true}) })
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

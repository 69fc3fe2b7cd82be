package agent

import (
	"cmp"
	"context"
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// lead does a primary's duties. It admits clients only once the controller has recorded its data and
// the quorum has flushed a write of its own, which proves that those standbys follow no other primary.
func (l *life) lead(ctx context.Context, order api.Order, state engine.State) (api.Progress, error) {
	assigned := order.Assignment
	progress := api.Progress{Phase: api.PhaseRunning}
	for _, follower := range state.Followers {
		if slices.Contains(assigned.Members, follower.Member) {
			progress.Streaming = append(progress.Streaming, follower.Member)
		}
	}
	flushed, err := l.confirm(ctx, assigned.Quorum, state)
	err = cmp.Or(l.provide(ctx, order), err)

	l.serving = l.serving || l.admitting && state.Configured
	l.admitting = l.admitting || flushed && assigned.SystemID != ""
	progress.Ready, progress.Settled = l.serving, l.serving && state.Configured && flushed
	return progress, err
}

// provide keeps WAL for the other members, and the account for clients.
func (l *life) provide(ctx context.Context, order api.Order) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	others := slices.DeleteFunc(slices.Clone(order.Assignment.Members), func(name string) bool { return name == l.Member })
	if err := l.server.RetainWAL(ctx, others); err != nil {
		return err
	}
	if version := order.Account.Version; version != "" && version != l.account {
		if err := l.server.SetAccount(ctx, order.Account); err != nil {
			return err
		}
		l.account = version
	}
	return nil
}

// proof is the attempt to show that one quorum is in force.
type proof struct {
	quorum api.Quorum
	cancel context.CancelFunc
	// marked is closed once mark or err is set.
	marked  chan struct{}
	mark    engine.Position
	err     error
	flushed bool
}

// confirm reports whether the quorum has flushed a position taken after the server began to use it.
// Taking one may be slow, so it is done on the side, while reports and orders go on.
func (l *life) confirm(ctx context.Context, quorum api.Quorum, state engine.State) (bool, error) {
	if l.proof != nil && !l.proof.quorum.Equal(quorum) {
		l.proof.cancel()
		l.proof = nil
	}
	switch {
	case l.proof == nil && !state.Configured:
		return false, nil
	case quorum.Acks == 0:
		return true, nil
	case l.proof == nil:
		l.proof = l.prove(ctx, quorum)
	}

	p := l.proof
	select {
	case <-p.marked:
	default:
		return false, nil
	}
	if p.err != nil {
		l.proof = nil
		return false, p.err
	}
	var holders []string
	for _, follower := range state.Followers {
		if follower.Flushed >= p.mark {
			holders = append(holders, follower.Member)
		}
	}
	p.flushed = p.flushed || quorum.MetBy(holders)
	return p.flushed, nil
}

func (l *life) prove(ctx context.Context, quorum api.Quorum) *proof {
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	p := &proof{quorum: quorum, cancel: cancel, marked: make(chan struct{})}
	go func() {
		defer cancel()
		defer close(p.marked)
		p.mark, p.err = l.server.Mark(ctx)
	}()
	return p
}

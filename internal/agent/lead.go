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
	err := cmp.Or(l.provide(ctx, order), l.confirm(ctx, assigned.Quorum, state))

	l.serving = l.serving || l.admitting && state.Configured
	l.admitting = l.admitting || l.flushed && assigned.SystemID != ""
	progress.Ready, progress.Settled = l.serving, l.serving && state.Configured && l.flushed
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

// confirm finds out whether the quorum has flushed a position taken after the server began to use it.
func (l *life) confirm(ctx context.Context, quorum api.Quorum, state engine.State) error {
	if l.marked == nil || !l.marked.Equal(quorum) {
		l.marked, l.flushed = nil, false
		if !state.Configured {
			return nil
		}
		if quorum.Acks > 0 {
			// A checkpoint may be long, and an order that lowers the quorum must not wait for it.
			wanted, abandon := l.while(ctx, func(now api.Order) bool { return now.Assignment.Quorum.Equal(quorum) })
			defer abandon()
			limited, cancel := context.WithTimeout(wanted, markTimeout)
			defer cancel()
			mark, err := l.server.Mark(limited)
			if wanted.Err() != nil {
				return nil // The next look takes up the new order.
			} else if err != nil {
				return err
			}
			l.mark = mark
		}
		l.marked = &quorum
	}
	var holders []string
	for _, follower := range state.Followers {
		if follower.Flushed >= l.mark {
			holders = append(holders, follower.Member)
		}
	}
	l.flushed = l.flushed || quorum.MetBy(holders)
	return nil
}

package opengauss

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
)

// orderSlot keeps a fence from waiting behind an order that hangs.
func orderSlot(m member, order api.Order) string { return m.Name + "/" + string(order.Role) }

// orderError is the failure of a call that was made for, or under, one order.
type orderError struct {
	error
	order api.Order
}

// tell starts a call to a member's agent, and returns the last failure in that slot under the same order.
func (p *pass) tell(ctx context.Context, m member, slot string, order api.Order, call func(context.Context, agentClient) error) error {
	return failureUnder(order, p.orders.Start(ctx, p.key, slot, m.agent.task(func(ctx context.Context, agent agentClient) error {
		if err := call(ctx, agent); err != nil {
			return orderError{err, order}
		}
		return nil
	})))
}

// failureUnder drops a slot's error if it belongs to another order. A slot keeps its error until it is next
// used, but a call that a newer order overtook, or that ended with its pod, says nothing of later ones.
func failureUnder(order api.Order, err error) error {
	if failure, ok := errors.AsType[orderError](err); ok && failure.order.Equal(order) {
		return failure.error
	}
	return nil
}

// sendOrders starts a task for each member that does not hold the order which the record gives it.
func (p *pass) sendOrders(ctx context.Context) {
	for _, m := range p.members[:p.cluster.Size()] {
		order, due := p.cluster.Order(m.Member)
		if !due || m.Report.Holds(order) {
			continue
		}
		// An empty volume remembers no epoch, so it would obey any old order, even one to initialise a
		// cluster that has since had data. One that has come back from a copy is no better. And of two orders with one rank, a member takes the later to
		// arrive, so a replica that has lost the API server would keep undoing another's.
		unranked := !m.Report.HasData || m.Report.Footing != "" || !m.Report.Order.Precedes(order)
		// A member that has missed a change of spec.backup would start on the old bucket.
		withdraw := order.Role == api.Primary && p.holdsObsoleteArchive(m)
		_ = p.tell(ctx, m, orderSlot(m, order), order, func(ctx context.Context, agent agentClient) error {
			if unranked {
				if err := errors.Join(p.confirmRecord(ctx), p.confirmUpstream(ctx, order)); err != nil {
					return err
				}
			}
			if withdraw {
				if err := agent.SendArchive(ctx, api.NoArchive()); err != nil {
					return err
				}
			}
			return agent.Send(ctx, order)
		})
	}
}

// reassure tells a primary that too few standbys hear that it has not been replaced, so that it goes on
// serving reads, and writes if the durability allows.
func (p *pass) reassure(ctx context.Context) {
	if !p.cluster.Reassures() {
		return
	}
	_ = p.orders.Start(ctx, p.key, "reassurance", p.primary().agent.task(func(ctx context.Context, agent agentClient) error {
		if err := p.confirmRecord(ctx); err != nil {
			return err
		}
		if err := agent.Reassure(ctx, p.cluster.Record.Epoch); err != nil {
			return err
		}
		linger(ctx, p.cluster.Timeout/4)
		return nil
	}))
}

// linger paces a task whose end starts the next.
func linger(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// confirmRecord checks the pass's record and spec against the API server.
func (p *pass) confirmRecord(ctx context.Context) error {
	live, err := p.clusters.Live(ctx, p.key.Namespace, p.key.Name)
	if err != nil {
		return err
	}
	if live == nil || live.UID != p.og.UID {
		return kube.ErrStale
	}
	p.clusters.Remember(live)
	if live.Generation != p.og.Generation || !equality.Semantic.DeepEqual(recordOf(live), p.cluster.Record) {
		return kube.ErrStale
	}
	return nil
}

// confirmUpstream checks the one part of an order that comes from a pod.
func (p *pass) confirmUpstream(ctx context.Context, order api.Order) error {
	if order.Role != api.Standby {
		return nil
	}
	live, err := p.pods.Live(ctx, p.key.Namespace, p.cluster.Record.Primary)
	if err != nil || live == nil || live.Status.PodIP == order.Upstream.Address {
		return err
	}
	p.pods.Remember(live)
	return kube.ErrStale
}

// reviewOrders notes which members lack their orders and why, and sends the primary the account, which
// only the leader knows.
func (p *pass) reviewOrders(ctx context.Context) {
	for i := range p.members[:p.cluster.Size()] {
		m := &p.members[i]
		order, due := p.cluster.Order(m.Member)
		var err error
		switch {
		case !due:
		case !m.Report.Holds(order):
			err = failureUnder(order, p.orders.Err(p.key, orderSlot(*m, order)))
		case order.Role == api.Primary && p.account.Version != "" && p.account.Version != m.Report.AccountVersion:
			err = p.tell(ctx, *m, m.Name+"/account", order, func(ctx context.Context, agent agentClient) error {
				return agent.SendAccount(ctx, p.account)
			})
		default:
			m.ordered = true
		}
		if !kube.IsStale(err) {
			m.refusal = err
		}
	}
}

package opengauss

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
)

// sendOrders starts a task for each member that does not hold the order which the record gives it.
func (p *pass) sendOrders(ctx context.Context) {
	for i := range p.members[:p.cluster.Size()] {
		m := &p.members[i]
		assignment, due := p.cluster.Assignment(m.Member)
		if !due {
			continue
		}
		order := api.Order{Assignment: assignment}
		if assignment.Role == api.Primary {
			order.Account = p.account
		}
		if m.ordered = m.Report.Holds(order); m.ordered {
			continue
		}
		client, empty := m.agent.client, !m.Report.HasData
		err := p.orders.Start(ctx, p.key, m.Name, func(ctx context.Context) error {
			if empty {
				if err := p.confirmRecord(ctx); err != nil {
					return err
				}
			}
			return client.Send(ctx, order)
		})
		if !kube.IsStale(err) {
			m.refusal = err
		}
	}
}

// confirmRecord checks the pass's record against the API server. An empty volume remembers no epoch, so
// it would obey any old order, even one to initialise a cluster that has since had data.
func (p *pass) confirmRecord(ctx context.Context) error {
	live, err := p.clusters.Live(ctx, p.key.Namespace, p.key.Name)
	if err != nil {
		return err
	}
	if live == nil || live.UID != p.og.UID || !equality.Semantic.DeepEqual(recordOf(live), p.cluster.Record) {
		return kube.ErrStale
	}
	return nil
}

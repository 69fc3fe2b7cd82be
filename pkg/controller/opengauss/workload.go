package opengauss

import (
	"context"
	"errors"

	"github.com/dbwright/dbwright/internal/kube/status"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

func (p *pass) syncWorkload(ctx context.Context) error {
	if p.invalid != nil {
		return p.invalid
	}
	configErr := error(status.Problemf(status.ReasonWaiting, "waiting for the members' certificates"))
	if p.serverTrust != nil {
		_, configErr = p.configMaps.Apply(ctx, p.owner, resources.ConfigMap(p.model, p.volumeSize(), p.serverTrust))
	}
	_, budgetErr := p.budgets.Apply(ctx, p.owner, resources.Budget(p.model))
	return errors.Join(configErr, budgetErr, p.syncStatefulSet(ctx, configErr == nil && p.guarded))
}

// syncStatefulSet adds no pod that would mount a claim, ConfigMap or Secret that is not known to be ours,
// and none that lacks its NetworkPolicy.
func (p *pass) syncStatefulSet(ctx context.Context, configured bool) error {
	live, err := p.statefulSets.Owned(ctx, p.owner, p.model.Names.StatefulSet())
	if err != nil {
		return err
	}
	limit := 0
	if configured {
		limit = p.claimed
	}
	if live != nil {
		limit = max(limit, int(*live.Spec.Replicas))
	} else if limit == 0 {
		return status.Problemf(status.ReasonWaiting, "the StatefulSet waits for its first claim, ConfigMap and Secret, and any NetworkPolicy")
	}
	p.set, err = p.statefulSets.ApplyOver(ctx, p.owner, live, resources.StatefulSet(p.model, min(p.cluster.Size(), limit), live))
	return err
}

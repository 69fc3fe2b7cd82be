package opengauss

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/dbwright/dbwright/internal/kube/restored"
	"github.com/dbwright/dbwright/internal/kube/status"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
	"github.com/dbwright/dbwright/pkg/resources/workload"
)

func (p *pass) syncWorkload(ctx context.Context) error {
	if p.invalid != nil {
		return errors.Join(p.invalid, p.followHibernation(ctx))
	}
	configErr := error(status.Problemf(status.ReasonWaiting, "waiting for the members' certificates"))
	if p.serverTrust != nil {
		_, configErr = p.configMaps.Apply(ctx, p.owner, resources.ConfigMap(p.model, p.volumeSize(), p.provenParameters(), p.serverTrust))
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
	if p.cluster.Asleep() {
		limit = 0
	}
	want := resources.StatefulSet(p.model, min(p.cluster.Size(), limit), live)
	// A server opens only the data of its own user, so members that have been admitted with ours keep it.
	if live == nil || !p.mayHaveRun(live) || !workload.SameUser(live.Spec.Template, want.Spec.Template) {
		p.platform.Fit(&want.Spec.Template, want.Namespace, p.model.Pod)
	}
	p.set, err = p.statefulSets.ApplyOver(ctx, p.owner, live, want)
	return err
}

// mayHaveRun reports whether the members of a StatefulSet may hold data. The status of a restored resource does not tell yet.
func (p *pass) mayHaveRun(set *appsv1.StatefulSet) bool {
	return p.og.Status.Replication.SystemID != "" || restored.Pending(p.og) || set.CreationTimestamp.Before(&p.og.CreationTimestamp)
}

// followHibernation stops and starts the pods under a spec that no template may be built from, since the
// record follows spec.hibernate all the same.
func (p *pass) followHibernation(ctx context.Context) (err error) {
	if p.set == nil || p.cluster.Asleep() == (*p.set.Spec.Replicas == 0) {
		return nil
	}
	size := min(p.cluster.Size(), p.claimed)
	if p.cluster.Asleep() {
		size = 0
	}
	p.set, err = p.statefulSets.Edit(ctx, p.set, func(set *appsv1.StatefulSet) { set.Spec.Replicas = new(int32(size)) })
	return err
}

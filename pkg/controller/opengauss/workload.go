package opengauss

import (
	"context"
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

const reasonRestartNeeded = "RestartNeeded"

func (p *pass) syncWorkload(ctx context.Context) error {
	if p.invalid != nil {
		return p.invalid
	}
	configErr := error(status.Problemf(status.ReasonWaiting, "waiting for the members' certificates"))
	if p.serverTrust != nil {
		_, configErr = p.configMaps.Apply(ctx, p.owner, resources.ConfigMap(p.model, p.volumeSize(), p.serverTrust))
	}
	_, budgetErr := p.budgets.Apply(ctx, p.owner, resources.Budget(p.model))
	return errors.Join(configErr, budgetErr, p.syncStatefulSet(ctx, configErr == nil))
}

// syncStatefulSet adds no pod that would mount a claim, ConfigMap or Secret that is not known to be ours.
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
		return status.Problemf(status.ReasonWaiting, "the StatefulSet waits for its first claim, ConfigMap and Secret")
	}
	p.set, err = p.statefulSets.ApplyOver(ctx, p.owner, live, resources.StatefulSet(p.model, min(p.cluster.Size(), limit), live))
	return err
}

// syncPods replaces each pod that is stuck on an earlier spec, since the new one may be its cure. A
// member that works, or is recovering, is never restarted unasked: the new spec may be a mistake.
func (p *pass) syncPods(ctx context.Context) error {
	if p.set == nil || p.set.Status.ObservedGeneration != p.set.Generation {
		return status.Advisef(status.ReasonWaiting, "the StatefulSet has not yet taken in the spec")
	}
	var errs []error
	var outdated []string
	for _, m := range p.members[:p.cluster.Size()] {
		if m.pod == nil || m.pod.Labels[appsv1.StatefulSetRevisionLabel] == p.set.Status.UpdateRevision {
			continue
		}
		if pods.Stuck(m.pod) || m.Report != nil && m.Report.Stuck {
			errs = append(errs, p.pods.Delete(ctx, m.pod))
		} else {
			outdated = append(outdated, m.Name)
		}
	}
	if len(outdated) > 0 {
		errs = append(errs, status.Advisef(reasonRestartNeeded,
			"made from an earlier spec: %s; delete these pods one at a time, the primary's last", strings.Join(outdated, ", ")))
	}
	return errors.Join(errs...)
}

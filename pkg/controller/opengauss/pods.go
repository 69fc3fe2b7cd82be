package opengauss

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const reasonUpdating = "Updating"

// syncPods deletes the pods that a request or a changed spec calls for. The StatefulSet makes them anew.
func (p *pass) syncPods(ctx context.Context) error {
	var errs []error
	for _, m := range p.members {
		errs = append(errs, p.discard(ctx, m))
	}
	return errors.Join(append(errs, p.update(ctx))...)
}

// update replaces outdated pods in the order that keeps the cluster serving. One that is stuck goes at
// once, since the new spec may be its cure.
func (p *pass) update(ctx context.Context) error {
	if p.set == nil || p.set.Status.ObservedGeneration != p.set.Generation {
		return status.Advisef(status.ReasonWaiting, "the StatefulSet has not yet taken in the spec")
	}
	next, obstacle := p.cluster.Restart()
	var errs []error
	var outdated []string
	for _, m := range p.members[:p.cluster.Size()] {
		if !m.Outdated {
			continue
		}
		outdated = append(outdated, m.Name)
		if m.Name == next || pods.Stuck(m.pod) || m.Report != nil && m.Report.Stuck {
			errs = append(errs, p.pods.Delete(ctx, m.pod))
		}
	}
	if len(outdated) > 0 {
		step := "restarting " + next
		if obstacle != nil {
			step = obstacle.Error()
		}
		errs = append(errs, status.Advisef(reasonUpdating, "made from an earlier spec: %s; %s", strings.Join(outdated, ", "), step))
	}
	return errors.Join(errs...)
}

// discard carries out an accepted request to replace a member. It is the only way in which a pod is
// deleted without its node's word.
func (p *pass) discard(ctx context.Context, m member) error {
	if p.cluster.Discards(m.Member) && m.claim != nil && p.condemned(m) {
		if err := p.claims.Delete(ctx, m.claim); err != nil {
			return err
		}
	}
	// The claim goes first, or the next pod would mount it. It does not end while any pod holds it.
	switch {
	case m.pod == nil || m.claim == nil || m.claim.DeletionTimestamp == nil || !p.condemned(m):
		return nil
	case m.Report == nil:
		return p.pods.DeleteNow(ctx, m.pod)
	default:
		return p.pods.Delete(ctx, m.pod)
	}
}

func (p *pass) condemned(m member) bool {
	return slices.ContainsFunc(p.cluster.Record.Requests, func(r v1.Request) bool { return slices.Contains(r.Discard, m.claim.UID) })
}

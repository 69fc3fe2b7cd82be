package opengauss

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// syncPods deletes the pods that a request or a changed spec calls for. The StatefulSet makes them anew.
func (p *pass) syncPods(ctx context.Context) error {
	if p.resting() {
		return nil
	}
	var errs []error
	for _, m := range p.members {
		errs = append(errs, p.discard(ctx, m))
	}
	return errors.Join(append(errs, p.update(ctx))...)
}

// update replaces outdated pods in the order that keeps the cluster serving. One that is stuck waits for
// no other, since the new spec may be its cure.
func (p *pass) update(ctx context.Context) error {
	if p.set == nil || p.set.Status.ObservedGeneration != p.set.Generation {
		return status.Advisef(status.ReasonWaiting, "the StatefulSet has not yet taken in the spec")
	}
	next, obstacle := p.cluster.Restart()
	var errs []error
	var outdated []string
	reason, why := status.ReasonWaiting, "asked to restart"
	for _, m := range p.members[:p.cluster.Size()] {
		if !m.Outdated {
			continue
		}
		if outdated = append(outdated, m.Name); !p.cluster.Record.Restarts(m.Member) {
			reason, why = status.ReasonUpdating, "made from an earlier spec"
		}
		due := m.Name == next || pods.Stuck(m.pod) || m.Report != nil && m.Report.Stuck
		if left := p.growthLeft(m); due && left > 0 {
			obstacle = fmt.Errorf("waiting for the volume of %s to grow", m.Name)
			p.report.After(left)
		} else if due {
			errs = append(errs, p.pods.Delete(ctx, m.pod))
		}
	}
	if len(outdated) > 0 {
		step := "restarting " + next
		if obstacle != nil {
			step = obstacle.Error()
		}
		errs = append(errs, status.Advisef(reason, "%s: %s; %s", why, strings.Join(outdated, ", "), step))
	}
	return errors.Join(errs...)
}

// stillAsked reports whether the annotation for an action is the one that the record has answered. The record
// follows a withdrawal only a step later.
func (p *pass) stillAsked(action v1.Action) bool {
	return slices.ContainsFunc(p.cluster.Record.Requests, func(r v1.Request) bool {
		return r.Action == action && slices.Contains(p.cluster.Asked, failover.Ask{Action: action, Value: r.Value})
	})
}

// discard carries out an accepted request to replace a member. It is the only way in which a pod is
// deleted without its node's word.
func (p *pass) discard(ctx context.Context, m member) error {
	switch {
	case !p.cluster.Discards(m.Member):
		return nil
	case m.claim.DeletionTimestamp == nil && !p.stillAsked(v1.ActionReplace):
		return nil
	case m.claim.DeletionTimestamp == nil:
		return p.deleteClaim(ctx, m) // It goes first, or the next pod would mount it.
	case m.pod == nil:
		return nil
	case m.Report == nil:
		return p.pods.DeleteNow(ctx, m.pod)
	default:
		return p.pods.Delete(ctx, m.pod)
	}
}

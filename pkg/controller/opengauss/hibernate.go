package opengauss

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const reasonWaking = "Waking"

var hibernationEvents = map[v1.HibernationPhase]struct{ reason, message string }{
	v1.HibernationStopping: {"Hibernating", "Stopping the members, and keeping their volumes"},
	v1.HibernationWaking:   {reasonWaking, "Starting the members again"},
}

// resting reports whether the members are stopped on purpose, or about to be.
func (p *pass) resting() bool { return p.cluster.Asleep() || p.cluster.Record.Resting() }

func hibernated() *status.Problem {
	return status.Problemf(status.ReasonHibernated, "spec.hibernate is set")
}

// stopMycat leaves the proxies' routing and files as they are, since no rows can be looked for.
func (p *pass) stopMycat(ctx context.Context, origin error) {
	var err error
	if set := p.mycatSet(); set != nil {
		_, err = p.statefulSets.Edit(ctx, set, func(set *appsv1.StatefulSet) { set.Spec.Replicas = new(int32(0)) })
	}
	p.census.forget(p.key)
	p.report.Advise(v1.ConditionRoutingReady, errors.Join(origin, refusalsIn(p.routes...)))
	p.report.Advise(v1.ConditionMycatReady, errors.Join(err, p.adoptMycat(ctx), hibernated()))
}

// mycatSet returns the resource's own StatefulSet of proxies, if the cache shows it.
func (p *pass) mycatSet() *appsv1.StatefulSet {
	if set := p.statefulSets.Cached(p.key.Namespace, p.model.Names.MycatStatefulSet()); set != nil && p.owner.Owns(set) {
		return set
	}
	return nil
}

// describeHibernation adds the condition Hibernated, unless the cluster is awake and is to stay so.
func (p *pass) describeHibernation() {
	condition := metav1.Condition{Type: v1.ConditionHibernated, Status: metav1.ConditionFalse, Reason: status.ReasonWaiting}
	switch record := p.cluster.Record; {
	case p.cluster.Asleep() && !p.anyPod():
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, status.ReasonHibernated, "no pod runs, and the volumes and Secrets are kept"
	case p.cluster.Hibernate && !p.resting() && record.Electing():
		condition.Message = "an election is given time to end"
	case p.cluster.Hibernate:
		condition.Message = "the pods are stopping"
	case record.Hibernation.Phase != "":
		condition.Message = "the primary is waking"
		if _, undecided := p.cluster.Next(); undecided != nil {
			condition.Message = undecided.Error()
		}
	default:
		return
	}
	p.report.Set(condition)
}

func (p *pass) anyPod() bool {
	if set := p.mycatSet(); set != nil && (set.Status.Replicas > 0 || *set.Spec.Replicas > 0) {
		return true
	}
	return slices.ContainsFunc(p.members, func(m member) bool { return m.pod != nil })
}

func (p *pass) announceHibernation(last, next failover.Record) {
	if event, told := hibernationEvents[next.Hibernation.Phase]; told && next.Hibernation.Phase != last.Hibernation.Phase {
		p.env.Recorder.Event(p.og, corev1.EventTypeNormal, event.reason, event.message)
	}
}

package opengauss

import (
	"cmp"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
)

// proxies returns the Mycat pods that a set asks for, by ordinal. A missing one is nil.
func (p *pass) proxies(set *appsv1.StatefulSet) []*corev1.Pod {
	found := make([]*corev1.Pod, min(*set.Spec.Replicas, v1.MaxMycatReplicas))
	for i := range found {
		if pod := p.pods.Cached(set.Namespace, p.model.Names.MycatPod(i)); pod != nil && metav1.IsControlledBy(pod, set) {
			found[i] = pod
		}
	}
	return found
}

func (p *pass) countProxies() (ready int) {
	if set := p.mycatSet(); set != nil {
		for _, pod := range p.proxies(set) {
			if pods.Ready(pod) {
				ready++
			}
		}
	}
	return ready
}

// proxyHealth says why not every proxy serves the current files, the likeliest cause first.
func (p *pass) proxyHealth(set *appsv1.StatefulSet) error {
	waiting, s := status.ReasonWaiting, set.Status
	if s.CurrentRevision != "" && (s.CurrentRevision != s.UpdateRevision || s.ObservedGeneration != set.Generation) {
		waiting = status.ReasonUpdating
	}
	if s.ObservedGeneration != set.Generation {
		return status.Problemf(waiting, "the StatefulSet has not yet taken in the spec")
	}
	var causes, waits []error
	for i, pod := range p.proxies(set) {
		name := p.model.Names.MycatPod(i)
		switch problem := p.explainProxy(set, name, pod); {
		case problem == nil:
		case slices.Contains([]string{pods.ReasonPending, pods.ReasonTerminating}, problem.Reason):
			waits = append(waits, status.Problemf(waiting, "%s: %s", name, problem.Message))
		default:
			causes = append(causes, status.Problemf(problem.Reason, "%s: %s", name, problem.Message))
		}
	}
	return errors.Join(append(causes, waits...)...)
}

func (p *pass) explainProxy(set *appsv1.StatefulSet, name string, pod *corev1.Pod) *status.Problem {
	if pod == nil {
		return p.refusals.Explain(set, name)
	}
	problem := pods.Explain(pod)
	switch {
	case problem != nil && problem.Reason == pods.ReasonPending && awaitsPrimaries(pod):
		return status.Problemf(pods.ReasonPending, "it starts once the primaries take connections")
	case problem != nil:
		return problem
	case !pods.Ready(pod):
		return status.Problemf(pods.ReasonPending, "no statement goes through it yet; the log of its container %s says why", naming.MycatProbeContainer)
	case pod.Labels[appsv1.StatefulSetRevisionLabel] != set.Status.UpdateRevision:
		return status.Problemf(pods.ReasonPending, "it was made from an earlier spec or routing")
	}
	return nil
}

func awaitsPrimaries(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.InitContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.Name == naming.MycatAwaitContainer && s.State.Running != nil
	})
}

// rootsMycat says why the root's Mycat does not serve this leaf's tables. The root's status tells of its
// routing and of its pods in one write, so a true condition there holds for that routing.
func (p *pass) rootsMycat() error {
	root := p.relative(mycat.RootName(p.og))
	if p.unrouted != nil {
		return status.Problemf(status.ReasonWaiting, "not all of the tables are routed to this cluster; see %s", v1.ConditionRoutingReady)
	} else if root == nil {
		return nil
	}
	if c := cmp.Or(meta.FindStatusCondition(root.Status.Conditions, v1.ConditionMycatReady), &metav1.Condition{}); c.Status != metav1.ConditionTrue {
		reason := status.ReasonWaiting
		if c.Reason == status.ReasonUpdating {
			reason = c.Reason
		}
		return status.Problemf(reason, "the Mycat of %s is not ready: %s", root.Name, c.Message)
	}
	return nil
}

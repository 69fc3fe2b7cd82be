package opengauss

import (
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
	"github.com/dbwright/dbwright/pkg/resources/workload"
)

// behind reports whether a pod was made from an earlier template than the StatefulSet's.
func (p *pass) behind(pod *corev1.Pod) bool {
	return p.set.Status.ObservedGeneration == p.set.Generation && pod.Labels[appsv1.StatefulSetRevisionLabel] != p.set.Status.UpdateRevision
}

// outdated reports whether a member's pod should be replaced. An upgrade of dbwright is no reason, unless
// the pod does not run anyway: the old agent's image may be what it lacks.
func (p *pass) outdated(m member) bool {
	return recordOf(p.og).Restarts(m.Member) || p.behind(m.pod) && (!resources.OnlyAgentDiffers(m.pod, p.set.Spec.Template) || pods.Stuck(m.pod))
}

// reviewAgents says which members run another agent than a new pod would, and what they therefore ignore.
func (p *pass) reviewAgents() error {
	var older []string
	var errs []error
	for _, m := range p.members[:p.cluster.Size()] {
		if m.pod != nil && m.pod.Annotations[naming.AgentAnnotation] != p.agentImage {
			older = append(older, m.Name)
		}
		if order, due := p.cluster.Order(m.Member); due {
			if ignored := m.Report.Ignores(order); len(ignored) > 0 {
				errs = append(errs, status.Advisef("AgentTooOld", "the agent of %s is too old for %s", m.Name, strings.Join(ignored, ", ")))
			}
		}
	}
	if len(older) > 0 {
		errs = append(errs, status.Advisef(status.ReasonOlderAgent, "the agent of %s comes to %s at the next restart; to have it now, annotate the resource with %s=%d",
			p.agentImage, strings.Join(older, ", "), v1.ActionRestart.Annotation(), p.cluster.Record.Epoch))
	}
	return errors.Join(errs...)
}

// proxySet returns the StatefulSet of the proxies, which an upgrade of dbwright leaves as it is.
func (p *pass) proxySet(model mycat.Model, files *corev1.Secret) *appsv1.StatefulSet {
	var last string
	if live := p.mycatSet(); live != nil && pods.WorthKeeping(p.proxies(live)) {
		last = live.Annotations[naming.ToolsAnnotation]
	}
	want := mycat.StatefulSet(model, files)
	p.platform.Fit(&want.Spec.Template, want.Namespace, model.Pod)
	workload.KeepTools(&want.ObjectMeta, &want.Spec.Template, last)
	return want
}

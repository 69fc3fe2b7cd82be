package opengauss

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/volumes"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// member is one place in the StatefulSet. Its pod and its claim may each be nil.
type member struct {
	failover.Member
	pod   *corev1.Pod
	claim *corev1.PersistentVolumeClaim
	agent agentView

	// ordered means that the agent holds the order that it should, and refusal says why it does not.
	ordered bool
	refusal error
}

// observe fills in the members, and the cluster that decisions are made on.
func (p *pass) observe(ctx context.Context) {
	names := p.model.Names
	p.members = make([]member, v1.MaxStandbys+1)
	var present []*corev1.Pod
	for i := range p.members {
		m := &p.members[i]
		m.Name = names.Member(i)
		if claim := p.claims.Cached(names.Namespace, names.Claim(m.Name)); claim != nil && p.keeper.Owns(claim) {
			unused := p.og.Status.Replication.Epoch == 0 && claim.Annotations[naming.UnusedAnnotation] == string(p.og.UID)
			m.claim, m.MayHoldData = claim, volumes.MayHoldData(claim) && !unused
		}
		// A pod of an earlier resource of this name, or a lookalike, is neither counted nor dialled.
		if pod := p.pods.Cached(names.Namespace, m.Name); pod != nil && p.set != nil && metav1.IsControlledBy(pod, p.set) {
			m.pod, m.Address = pod, pod.Status.PodIP
			present = append(present, pod)
		}
	}

	p.cluster = failover.Cluster{Record: recordOf(p.og), Standbys: p.model.Standbys, Durability: p.model.Durability}
	views := p.agents.follow(ctx, p.key, present, p.authority)
	for i := range p.members {
		m := &p.members[i]
		if m.pod != nil {
			m.agent = views[m.pod.UID]
			m.Report = m.agent.report
			p.connecting = p.connecting || m.agent.connecting()
		}
		p.cluster.Members = append(p.cluster.Members, m.Member)
	}
}

func recordOf(og *v1.OpenGauss) failover.Record {
	return failover.Record{Primary: og.Status.Primary, Replication: og.Status.Replication}
}

// serving reports whether the member's server is known to run.
func (m member) serving() bool { return m.Report != nil && m.Report.Phase == api.PhaseRunning }

package opengauss

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/volumes"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// maxRequest is more than any member's name and an epoch take. The status repeats a request.
const maxRequest = 128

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

// observe fills in the members, and the cluster that decisions are made on. It reads caches and the
// agents' last reports, and asks the API server only if a member is ahead of the cached record.
func (p *pass) observe(ctx context.Context) error {
	p.members = make([]member, v1.MaxStandbys+1)
	var present []*corev1.Pod
	for i := range p.members {
		if p.members[i] = p.find(p.model.Names.Member(i)); p.members[i].pod != nil {
			present = append(present, p.members[i].pod)
		}
	}
	views := p.agents.follow(ctx, p.key, present, p.signer())

	p.cluster = failover.Cluster{
		Record: recordOf(p.og), Asked: asksOf(p.og), Now: time.Now(),
		Standbys: p.model.Standbys, Durability: p.model.Durability, Timeout: p.model.FailoverTimeout, DiskTimeout: p.model.DiskTimeout,
		Hibernate: bool(p.og.Spec.Hibernate),
	}
	p.cluster.Archiving = p.og.Spec.Backup != nil
	for i := range p.members {
		m := &p.members[i]
		if m.pod != nil {
			m.agent = views[m.pod.UID]
			m.Report, m.Connecting = m.agent.report, m.agent.connecting()
		}
	}
	p.podWaits.measure(p.key, p.members, p.cluster.Now)
	p.markRestarts()
	for _, m := range p.members {
		p.cluster.Members = append(p.cluster.Members, m.Member)
	}
	if p.cluster.Outranked() {
		return p.confirmRecord(ctx)
	}
	return nil
}

// find returns what Kubernetes knows of a member.
func (p *pass) find(name string) member {
	m, names := member{Member: failover.Member{Name: name}}, p.model.Names
	if claim := p.claims.Cached(names.Namespace, names.Claim(name)); claim != nil && p.keeper.Owns(claim) {
		unused := p.og.Status.Replication.Epoch == 0 && claim.Annotations[naming.UnusedAnnotation] == string(p.og.UID)
		m.claim, m.MayHoldData, m.Claim = claim, volumes.MayHoldData(claim) && !unused, claim.UID
	}
	// A pod of an earlier resource of this name, or a lookalike, is neither counted nor dialled.
	if pod := p.pods.Cached(names.Namespace, name); pod != nil && p.set != nil && metav1.IsControlledBy(pod, p.set) {
		m.pod, m.Pod, m.Node, m.Address = pod, pod.UID, pod.Spec.NodeName, pod.Status.PodIP
		m.Route, m.PodReady = api.Role(pod.Labels[naming.RoleLabel]), pods.Ready(pod)
		m.Leaving, m.Cordoned = pod.DeletionTimestamp != nil, p.cordons.Has(pod.Spec.NodeName)
		m.Outdated = p.outdated(m)
	}
	return m
}

func recordOf(og *v1.OpenGauss) failover.Record {
	return failover.Record{Primary: og.Status.Primary, Replication: og.Status.Replication, Requests: og.Status.Requests}
}

func asksOf(og *v1.OpenGauss) (asks []failover.Ask) {
	for _, action := range []v1.Action{v1.ActionForcePromote, v1.ActionSwitchover, v1.ActionReplace, v1.ActionRestart} {
		if value := strings.TrimSpace(og.Annotations[action.Annotation()]); value != "" {
			asks = append(asks, failover.Ask{Action: action, Value: strings.ToValidUTF8(value[:min(len(value), maxRequest)], "")})
		}
	}
	return asks
}

func (p *pass) primary() member {
	for _, m := range p.members {
		if m.Name == p.cluster.Record.Primary {
			return m
		}
	}
	return member{}
}

// serving reports whether the member's server is known to run.
func (m member) serving() bool { return m.Report != nil && m.Report.Phase == api.PhaseRunning }

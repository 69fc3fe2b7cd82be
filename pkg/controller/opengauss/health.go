package opengauss

import (
	"cmp"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
)

// Why a member or the cluster is not ready. An agent's phases are reasons too.
const (
	reasonAgentUnreachable = "AgentUnreachable"
	reasonOrderRefused     = "OrderRefused"
	reasonServerFailed     = "ServerFailed"
	reasonNoQuorum         = "NoQuorum"
	reasonNotStreaming     = "NotStreaming"
	reasonPodNotReady      = "PodNotReady"
	reasonNoPrimary        = "NoPrimary"
	reasonScaling          = "Scaling"
)

type memberProblem struct {
	member string
	*status.Problem
}

// health says why the cluster is not ready, the likeliest cause first, or returns nil.
func (p *pass) health(record failover.Record, undecided error, unready []memberProblem, members int) error {
	var causes, effects []error
	for _, m := range unready {
		problem := status.Problemf(m.Reason, "%s: %s", m.member, m.Message)
		if m.Reason == string(api.PhaseWaiting) || m.Reason == reasonNoQuorum || m.Reason == pods.ReasonPending {
			effects = append(effects, problem)
		} else {
			causes = append(causes, problem)
		}
	}
	if undecided != nil {
		causes = append(causes, status.Problemf(reasonNoPrimary, "%v", undecided))
	}
	if err := errors.Join(append(causes, effects...)...); err != nil {
		return err
	}
	for _, m := range p.members[:p.model.Standbys+1] {
		switch {
		case m.refusal != nil:
			return status.Problemf(reasonOrderRefused, "%s: %v", m.Name, m.refusal)
		case m.Report.Failure != "":
			return status.Problemf(reasonServerFailed, "%s: %s", m.Name, m.Report.Failure)
		case !m.ordered || !m.Report.Settled:
			return status.Problemf(status.ReasonWaiting, "%s: taking up a change", m.Name)
		}
	}
	if !record.Settled() {
		return status.Problemf(status.ReasonWaiting, "the primary has yet to confirm the quorum")
	}
	if members > p.model.Standbys+1 {
		return status.Problemf(reasonScaling, "the standbys that are no longer wanted are being removed")
	}
	return nil
}

// diagnose says why a member serves no clients, or returns nil if it does.
func (p *pass) diagnose(m member) *status.Problem {
	if m.pod == nil {
		return p.refusals.Explain(p.set, m.Name)
	}
	if problem := pods.Explain(m.pod); problem != nil {
		if c := m.claim; c != nil && c.Status.Phase != corev1.ClaimBound {
			problem.Message += fmt.Sprintf(" (claim %s, of class %q, has no volume yet)", c.Name, ptr.Deref(c.Spec.StorageClassName, ""))
		}
		return problem
	}
	r, primary := m.Report, m.Name == p.cluster.Record.Primary
	switch {
	case r == nil:
		return status.Problemf(reasonAgentUnreachable, "no answer from its agent on node %s: %v", m.pod.Spec.NodeName, cmp.Or(m.agent.err, errNotDialled))
	case r.Ready && p.cluster.Route(m.Name) != "" && pods.Ready(m.pod):
		return nil
	case m.refusal != nil:
		return status.Problemf(reasonOrderRefused, "%v", m.refusal)
	case r.Failure != "" && (primary || !m.serving()):
		return status.Problemf(reasonServerFailed, "%s", r.Failure)
	case !m.serving():
		return status.Problemf(string(r.Phase), "%s", activities[r.Phase])
	case primary && !r.Ready:
		quorum := p.cluster.Record.Ordered
		return status.Problemf(reasonNoQuorum, "it admits clients once %d of %d standbys have acknowledged a write", quorum.Acks, len(quorum.Standbys))
	case !r.Ready || p.cluster.Route(m.Name) == "":
		return status.Problemf(reasonNotStreaming, "it does not stream from the primary: %s", cmp.Or(r.Failure, "connecting or catching up"))
	default:
		return status.Problemf(reasonPodNotReady, "its server runs, but node %s has not marked the pod ready", m.pod.Spec.NodeName)
	}
}

var errNotDialled = errors.New("not connected yet")

var activities = map[api.Phase]string{
	api.PhaseWaiting:      "waiting for the primary or for orders",
	api.PhaseInitializing: "initialising the database",
	api.PhaseCloning:      "cloning the primary",
	api.PhaseStarting:     "the server is starting or stopping",
}

package opengauss

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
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
	reasonFailingOver      = "FailingOver"
	reasonRecloning        = "Recloning"
	reasonUnprotected      = "Unprotected"
	reasonSharedNode       = "SharedNode"
)

type memberProblem struct {
	member string
	// excused means that planned work explains it.
	excused bool
	*status.Problem
}

// health says why the cluster is not ready, the likeliest cause first, or returns nil.
func (p *pass) health(unready []memberProblem, members int) error {
	if p.resting() {
		return hibernated()
	}
	next, undecided := p.cluster.Next()
	record := p.cluster.Record
	var causes, effects []error
	switch {
	case undecided != nil && len(record.Guaranteed.Standbys) > 0:
		causes, undecided = append(causes, status.Problemf(reasonNoPrimary, "%v", undecided)), nil
		p.report.After(time.Second) // Some reasons to wait end with time alone.
	case record.Electing():
		effects = append(effects, describeElection(record))
	}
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
	if !record.Settled() || !next.Settled() {
		return status.Problemf(status.ReasonWaiting, "the primary has yet to confirm the quorum")
	}
	if members > p.model.Standbys+1 {
		return status.Problemf(reasonScaling, "the standbys that are no longer wanted are being removed")
	}
	return nil
}

// preparedness says why the primary could not be lost now, or returns nil.
func (p *pass) preparedness() error {
	err := p.cluster.Preparedness()
	switch _, shared := errors.AsType[*failover.SharedNodeError](err); {
	case p.resting():
		return status.Advisef(status.ReasonHibernated, "%v", hibernated())
	case p.cluster.Record.Waking():
		return status.Advisef(status.ReasonWaiting, "the cluster is waking")
	case err == nil:
		return nil
	case shared:
		return status.Advisef(reasonSharedNode, "%v", err)
	case p.cluster.Record.Settled() && !p.assembling():
		return status.Advisef(reasonUnprotected, "%v", err)
	default:
		return status.Advisef(status.ReasonWaiting, "%v", err)
	}
}

// assembling reports whether a new cluster, which has never been able to fail over, still waits for a standby.
func (p *pass) assembling() bool {
	last := p.lastCondition(v1.ConditionFailoverReady).Reason
	left := p.og.CreationTimestamp.Add(startPatience).Sub(p.cluster.Now)
	if left <= 0 || p.cluster.Record.Election.Phase != "" || last != "" && last != status.ReasonWaiting {
		return false
	}
	p.report.After(left)
	return slices.ContainsFunc(p.members[:p.model.Standbys+1], func(m member) bool { return !m.serving() })
}

// diagnose says why a member serves no clients, or returns nil if it does.
func (p *pass) diagnose(m member) *status.Problem {
	if p.resting() && (m.pod == nil || !m.Leaving) {
		return hibernated()
	}
	if m.AwaitsPod() {
		p.report.After(failover.ReadyGrace - m.Awaited) // Nothing else tells of the end of its grace.
	}
	problem := p.explain(m)
	if m.Lingers() {
		problem.Message += ", but its server still runs; check that node's kubelet"
	}
	if problem != nil && m.MayHoldData && m.Report == nil && p.cluster.Replaceable(m.Member) && p.nodeMayBeGone(m, problem) {
		problem.Message += fmt.Sprintf("; if its node is gone for good, annotate the resource with %s=%s@%d", v1.ActionReplace.Annotation(), m.Name, p.cluster.Record.Epoch)
	}
	return problem
}

func (p *pass) nodeMayBeGone(m member, problem *status.Problem) bool {
	switch problem.Reason {
	case reasonAgentUnreachable:
		return !errors.Is(m.agent.err, syscall.ECONNREFUSED) && !p.excused(m, problem) // Only a node that runs can refuse.
	case pods.ReasonTerminating:
		return p.overdue(m)
	default:
		return problem.Reason == corev1.PodReasonUnschedulable
	}
}

func (p *pass) explain(m member) *status.Problem {
	if m.pod == nil {
		return p.refusals.Explain(p.set, m.Name)
	}
	if problem := pods.Explain(m.pod); problem != nil {
		if c := m.claim; c != nil && c.Status.Phase != corev1.ClaimBound {
			problem.Message += fmt.Sprintf(" (claim %s, of class %q, has no volume yet)", c.Name, ptr.Deref(c.Spec.StorageClassName, ""))
		}
		return problem
	}
	r, primary := m.Report, m.Name == p.cluster.Record.Primary && !p.cluster.Record.Fencing()
	routed := m.Route != "" && m.Route == p.cluster.Route(m.Member) && primary == (m.Route == api.Primary)
	switch {
	case r == nil:
		return status.Problemf(reasonAgentUnreachable, "no answer from its agent on node %s: %v", m.pod.Spec.NodeName, cmp.Or(m.agent.err, errNotDialled))
	case r.Fault == api.FaultDiskStalled:
		return status.Problemf(string(r.Fault), "its volume has taken no write for %s", p.model.DiskTimeout)
	case r.Ready && routed && m.PodReady:
		return nil
	case m.refusal != nil:
		return status.Problemf(reasonOrderRefused, "%v", m.refusal)
	case r.Failure != "" && (primary && r.Order.Role == api.Primary || !m.serving()):
		return status.Problemf(reasonServerFailed, "%s", r.Failure)
	case r.Phase == api.PhaseCloning && r.Stranded:
		return status.Problemf(reasonRecloning, "it is cloned again, because %s", cmp.Or(r.Repair, "its data cannot follow the primary"))
	case !m.serving():
		return status.Problemf(string(r.Phase), "%s", activities[r.Phase])
	case primary && !r.Ready:
		quorum := p.cluster.Record.Ordered
		return status.Problemf(reasonNoQuorum, "it admits clients once %d of %d standbys have acknowledged a write", quorum.Acks, len(quorum.Standbys))
	case !primary && (!r.Ready || !routed):
		return status.Problemf(reasonNotStreaming, "it does not stream from the primary: %s", cmp.Or(r.Failure, "connecting or catching up"))
	default:
		return status.Problemf(reasonPodNotReady, "its server runs, but node %s has not marked the pod ready", m.pod.Spec.NodeName)
	}
}

var errNotDialled = errors.New("not connected yet")

var activities = map[api.Phase]string{
	api.PhaseWaiting:      "waiting for the primary or for orders",
	api.PhaseInitializing: "initialising the database",
	api.PhaseRestoring:    "fetching a backup and replaying the archived log",
	api.PhaseCloning:      "cloning the primary",
	api.PhaseRewinding:    "undoing the records that the primary does not have",
	api.PhaseVerifying:    "asking the other members whether they hold more of its log, before it starts again",
	api.PhaseStarting:     "the server is starting or stopping",
}

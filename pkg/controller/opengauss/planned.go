package opengauss

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// How long a member may be away for an update or a switchover before that is a fault.
const (
	// rejoinPatience is for a server that restarts or attaches in the pod that it has.
	rejoinPatience = time.Minute
	// startPatience is for a new pod. It allows for an image pull.
	startPatience = 5 * time.Minute
	// endPatience is for a node to confirm the end of a pod whose grace period has run out.
	endPatience = 30 * time.Second
)

// passingReasons are those that a healthy member goes through when it restarts.
var passingReasons = []string{
	pods.ReasonTerminating, pods.ReasonPending, reasonAgentUnreachable, string(api.PhaseWaiting), string(api.PhaseStarting),
	string(api.PhaseVerifying), reasonNoQuorum, reasonNotStreaming, reasonPodNotReady,
}

// lastCondition returns one of the stored status, or an empty one.
func (p *pass) lastCondition(kind string) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(p.og.Status.Conditions, kind), &metav1.Condition{})
}

// plannedWork returns the reason for the update or switchover that is under way, or "". Nothing but the
// stored conditions remembers one whose last member has yet to return.
func (p *pass) plannedWork() string {
	record, primary := p.cluster.Record, p.primary()
	said := func(reason string, kinds ...string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return p.lastCondition(kind).Reason == reason })
	}
	wanted := record.Planned() && record.Election.Cause != v1.CausePodNotReady
	switch {
	case p.og.Status.CredentialsVersion == "", record.Resting(), record.Waking(), record.Electing() && !wanted:
		return "" // It has never served, or something else is going on.
	case record.Electing():
		return status.ReasonSwitchingOver
	case slices.ContainsFunc(p.members, func(m member) bool { return m.Outdated }),
		slices.ContainsFunc(record.Requests, func(r v1.Request) bool { return len(r.Pending) > 0 }),
		p.lowersInPlace(primary), primary.Report != nil && primary.Report.Fault == api.FaultRestarting,
		said(status.ReasonUpdating, v1.ConditionPodsCurrent, v1.ConditionReady, v1.ConditionFailoverReady):
		return status.ReasonUpdating
	case wanted && said(status.ReasonSwitchingOver, v1.ConditionReady, v1.ConditionFailoverReady):
		return status.ReasonSwitchingOver
	}
	return ""
}

// excused reports whether a member's problem is no more than planned work brings with it.
func (p *pass) excused(m member, problem *status.Problem) bool {
	within := func(patience time.Duration, of time.Time) bool { return p.cluster.Now.Sub(of) < patience }
	ready, prepared := p.lastCondition(v1.ConditionReady), p.lastCondition(v1.ConditionFailoverReady)
	// Ready turns false as soon as a restart is due, which may be long before any member goes.
	wasWhole := !slices.ContainsFunc(p.og.Status.Members, func(m v1.MemberStatus) bool { return !m.Ready })
	switch {
	case p.plannedWork() == "", !slices.Contains(passingReasons, problem.Reason), m.Awaited >= failover.ReadyGrace:
		return false
	case m.pod == nil:
		return true
	case m.Leaving:
		return !p.overdue(m)
	}
	return within(startPatience, m.pod.CreationTimestamp.Time) || within(rejoinPatience, p.cluster.Record.Election.Started.Time) ||
		wasWhole || within(rejoinPatience, ready.LastTransitionTime.Time) || within(rejoinPatience, prepared.LastTransitionTime.Time)
}

// overdue reports whether a deleted pod should have gone by now.
func (p *pass) overdue(m member) bool {
	left := m.pod.DeletionTimestamp.Add(endPatience).Sub(p.cluster.Now)
	p.report.After(left)
	return left <= 0
}

// asPlanned gives health and preparedness the reason of planned work, if that explains all that they lack.
// That reason makes no Warning. The first pass in which it explains too little does. A healthy
// cluster is not Ready either while such work lies ahead.
func (p *pass) asPlanned(unready []memberProblem, health, preparedness error) (_, _ error) {
	if health == nil {
		return p.dueRestarts(), preparedness
	}
	work := p.plannedWork()
	problem, _ := errors.AsType[*status.Problem](health)
	if work == "" && problem != nil && problem.Reason == status.ReasonWaiting && len(unready) == 0 &&
		status.Served(meta.FindStatusCondition(p.og.Status.Conditions, v1.ConditionReady), p.og.Generation) {
		problem.Reason = status.ReasonSettling // Unlike planned work, it excuses no member that goes meanwhile.
	}
	if work == "" || problem == nil || slices.ContainsFunc(unready, func(m memberProblem) bool { return !m.excused }) {
		return health, preparedness
	}
	alone := problem.Reason == reasonNoPrimary && p.cluster.Size() == 1
	settling := slices.Contains([]string{status.ReasonWaiting, status.ReasonSwitchingOver, reasonScaling}, problem.Reason)
	handingOver := problem.Reason == reasonNoPrimary && p.cluster.Record.Electing() && p.cluster.Now.Sub(p.cluster.Record.Election.Started.Time) < rejoinPatience
	if !alone && !settling && !handingOver && !slices.Contains(passingReasons, problem.Reason) {
		return health, preparedness
	}
	p.report.After(status.Recheck) // Patience ends with time alone.
	if last := p.lastCondition(v1.ConditionFailoverReady); preparedness != nil && (last.Reason == reasonUnprotected || last.Reason == reasonSharedNode) {
		preparedness = status.Advisef(last.Reason, "%s", last.Message) // Or it would be warned of again afterwards.
	} else if preparedness != nil {
		preparedness = status.Advisef(work, "%v", preparedness)
	}
	problem.Reason = work // The first of the joined problems names the condition.
	return health, preparedness
}

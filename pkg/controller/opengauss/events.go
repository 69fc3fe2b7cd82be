package opengauss

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

var causes = map[v1.ElectionCause]string{
	v1.CauseSilent:      "the primary fell silent",
	v1.CauseCrashed:     "the primary's server crashed",
	v1.CausePodDeleted:  "the primary's pod was deleted",
	v1.CauseDiskStalled: "the primary's disk stalled",
	v1.CauseDataLost:    "the primary's data was lost",
	v1.CauseInterrupted: "a promotion was interrupted",
	v1.CauseRestarted:   "the primary had restarted, and had to show that its log was whole",
	v1.CauseStatusLost:  "the status did not tell the primary",
	v1.CauseRestored:    "the data was restored from a backup",
	v1.CauseForced:      "a promotion was forced",
	v1.CauseRequested:   "a switchover was requested",
	v1.CauseCordoned:    "the primary's node was cordoned or tainted for removal",
	v1.CausePodNotReady: "the primary's pod was not ready, so its Service led nowhere",
	v1.CauseScaleIn:     "the primary is being scaled away",
	v1.CauseUpdate:      "the primary's pod is to be updated",
}

func describeElection(record failover.Record) *status.Problem {
	reason, step := reasonFailingOver, "choosing a primary"
	if record.Planned() {
		reason, step = status.ReasonSwitchingOver, "handing over to "+record.Election.Target
	}
	if !record.Electing() {
		return status.Problemf(reason, "the election has ended, and %s admits clients", record.Primary)
	}
	if record.Election.Phase == v1.ElectionPromoting {
		step = "promoting " + record.Primary
	}
	return status.Problemf(reason, "%s, because %s", step, causes[record.Election.Cause])
}

// describeOutcome returns the kind, the reason and the start of the event for an election that has ended.
func describeOutcome(record failover.Record) (kind, reason, outcome string) {
	from := record.Election.From
	outcome = record.Primary + " took over from " + cmp.Or(from, "nobody")
	if record.Primary == from {
		outcome = record.Primary + " became the primary again"
	}
	switch {
	case record.Election.Cause == v1.CauseRestored:
		return corev1.EventTypeNormal, "Promoted", record.Primary + " became the primary"
	case record.Resumed():
		return corev1.EventTypeNormal, "Promoted", outcome
	case !record.Planned():
		return corev1.EventTypeWarning, "FailedOver", outcome
	case record.Primary == from:
		return corev1.EventTypeWarning, "SwitchoverFailed", outcome
	default:
		return corev1.EventTypeNormal, "SwitchedOver", outcome
	}
}

// announceRecord tells of a record that this replica has just stored, so each event comes once.
func (p *pass) announceRecord(ctx context.Context, last, next failover.Record) {
	election, recorder := next.Election, p.env.Recorder
	if election.Phase != last.Election.Phase || next.Epoch != last.Epoch {
		klog.FromContext(ctx).Info("Stored the record", "epoch", next.Epoch, "phase", election.Phase, "cause", election.Cause, "primary", next.Primary)
	}
	switch {
	case election.Phase != v1.ElectionDone:
	case last.Election.Phase == v1.ElectionHandingOver:
		recorder.Eventf(p.og, corev1.EventTypeWarning, "SwitchoverAbandoned", "%s is no longer fit to take over", election.Target)
	case last.Election.Phase == v1.ElectionPromoting:
		kind, reason, outcome := describeOutcome(next)
		took := p.cluster.Now.Sub(election.Started.Time).Round(time.Millisecond)
		p.elections.add(p.og, next, took)
		recorder.Eventf(p.og, kind, reason, "%s in %s (epoch %d), because %s", outcome, took, next.Epoch, causes[election.Cause])
	}
	for _, r := range next.Requests {
		if !slices.ContainsFunc(last.Requests, func(old v1.Request) bool {
			return old.Action == r.Action && old.Value == r.Value && old.Outcome == r.Outcome
		}) {
			kind := corev1.EventTypeNormal
			if r.Outcome == v1.OutcomeRefused {
				kind = corev1.EventTypeWarning
			}
			recorder.Eventf(p.og, kind, "Request"+string(r.Outcome), "%s=%s: %s", r.Action.Annotation(), r.Value, r.Message)
		}
	}
}

// announceMembers tells of each member that has begun to discard data in order to rejoin.
func (p *pass) announceMembers(last, next []v1.MemberStatus) {
	for _, m := range next {
		repairing := m.Reason == string(api.PhaseRewinding) || m.Reason == reasonRecloning
		if repairing && !slices.ContainsFunc(last, func(old v1.MemberStatus) bool { return old.Name == m.Name && old.Reason == m.Reason }) {
			p.env.Recorder.Eventf(p.og, corev1.EventTypeNormal, m.Reason, "%s: %s", m.Name, m.Message)
		}
	}
}

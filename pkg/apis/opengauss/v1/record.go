package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Replication records where acknowledged commits are. It changes only by compare-and-swap, and never
// claims more safety than the servers give.
type Replication struct {
	// Epoch rises whenever a primary is to be chosen. Members obey no order from a lower one.
	// +optional
	Epoch int64 `json:"epoch,omitempty"`
	// Revision rises within an epoch whenever the orders change.
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// SystemID identifies the data. Once it is set, the cluster is never initialised again.
	// +optional
	SystemID string `json:"systemID,omitempty"`
	// Guaranteed is the quorum that is known to hold every acknowledged commit.
	// +optional
	Guaranteed Quorum `json:"guaranteed,omitzero"`
	// Ordered is the quorum that the primary has been told to use. It differs from the guaranteed one until the
	// primary confirms it.
	// +optional
	Ordered Quorum `json:"ordered,omitzero"`
	// Election is the latest failover or switchover.
	// +optional
	Election Election `json:"election,omitzero"`
	// Unheard lists the members that an election went ahead without, although they may hold commits that the
	// winner lacked. One that turns out to is not rewound: its data is preserved.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=9
	Unheard []Unheard `json:"unheard,omitempty"`
	// Hibernation is set from when the cluster begins to stop until its primary serves again.
	// +optional
	Hibernation Hibernation `json:"hibernation,omitzero"`
}

// Unheard is a member that has not followed a primary since an election went ahead without it.
type Unheard struct {
	// Member is the name of its pod.
	Member string `json:"member"`
	// Epoch is that of the winner's last record.
	Epoch int64 `json:"epoch"`
	// LSN is where the winner's log ended, in bytes.
	LSN int64 `json:"lsn"`
}

// Hibernation is how far the cluster has followed spec.hibernate.
type Hibernation struct {
	// Phase is Stopping, Asleep or Waking.
	// +optional
	Phase HibernationPhase `json:"phase,omitempty"`
	// Since is when the phase began.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$`
	Since metav1.MicroTime `json:"since,omitzero"`
	// Heir is the standby to which a stopping primary sends its last record, however long that takes.
	// +optional
	Heir string `json:"heir,omitempty"`
}

// HibernationPhase is a step into or out of hibernation.
type HibernationPhase string

// The phases, in order.
const (
	// HibernationStopping waits for the primary to stop cleanly, while the standbys still run.
	HibernationStopping HibernationPhase = "Stopping"
	// HibernationAsleep runs no pod.
	HibernationAsleep HibernationPhase = "Asleep"
	// HibernationWaking gives the primary time to come back before a standby may replace it.
	HibernationWaking HibernationPhase = "Waking"
)

// Quorum is a number of acknowledgements out of a set of standbys.
type Quorum struct {
	// Standbys are the pods whose acknowledgements count.
	// +optional
	// +listType=atomic
	Standbys []string `json:"standbys,omitempty"`
	// Acks is how many of them must have flushed a commit before its client is answered.
	// +optional
	Acks int32 `json:"acks,omitempty"`
}

// Election is one attempt to move the primary's role.
type Election struct {
	// Phase is HandingOver, Fencing, Promoting or Done.
	// +optional
	Phase ElectionPhase `json:"phase,omitempty"`
	// Cause says in a word why it began.
	// +optional
	Cause ElectionCause `json:"cause,omitempty"`
	// From is the primary that it began with.
	// +optional
	From string `json:"from,omitempty"`
	// FromEpoch is the epoch that From led.
	// +optional
	FromEpoch int64 `json:"fromEpoch,omitempty"`
	// Target is the member that is meant to win, if one is.
	// +optional
	Target string `json:"target,omitempty"`
	// Started is when the epoch was opened or, until then, when the handover began.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$`
	Started metav1.MicroTime `json:"started,omitzero"`
	// Repeats counts the failovers that came in quick succession before this one. The next backs off by it.
	// +optional
	Repeats int32 `json:"repeats,omitempty"`
}

// ElectionPhase is how far an election has come.
type ElectionPhase string

// The phases, in order. Only a switchover has the first.
const (
	// ElectionHandingOver waits for the primary to stop cleanly.
	ElectionHandingOver ElectionPhase = "HandingOver"
	// ElectionFencing waits for enough members to stop receiving and tell their positions.
	ElectionFencing ElectionPhase = "Fencing"
	// ElectionPromoting waits for the chosen member to admit clients.
	ElectionPromoting ElectionPhase = "Promoting"
	// ElectionDone has ended.
	ElectionDone ElectionPhase = "Done"
)

// ElectionCause is why an election began.
type ElectionCause string

// The causes of a failover.
const (
	CauseSilent      ElectionCause = "Silent"
	CauseCrashed     ElectionCause = "Crashed"
	CausePodDeleted  ElectionCause = "PodDeleted"
	CauseDiskStalled ElectionCause = "DiskStalled"
	CauseDataLost    ElectionCause = "DataLost"
	CauseInterrupted ElectionCause = "Interrupted"
	CauseRestarted   ElectionCause = "Restarted"
	CauseStatusLost  ElectionCause = "StatusLost"
	CauseForced      ElectionCause = "Forced"
)

// CauseRestored elects the first primary of data that came from a backup.
const CauseRestored ElectionCause = "Restored"

// The causes of a switchover.
const (
	CauseRequested   ElectionCause = "Requested"
	CauseCordoned    ElectionCause = "Cordoned"
	CauseScaleIn     ElectionCause = "ScaleIn"
	CauseUpdate      ElectionCause = "Update"
	CausePodNotReady ElectionCause = "PodNotReady"
)

// Action is a one-off request. It is made by the annotation "dbwright.io/ACTION" with the value
// "MEMBER@EPOCH", and holds only in that epoch, so that a copy of the manifest cannot repeat it.
type Action string

// The actions.
const (
	// ActionSwitchover makes a standby the primary. With a bare epoch for its value, any will do.
	ActionSwitchover Action = "switchover"
	// ActionForcePromote makes a member the primary although commits may be lost.
	ActionForcePromote Action = "force-promote"
	// ActionReplace discards a standby's pod and claim, so that it is cloned again.
	ActionReplace Action = "replace"
	// ActionRestart replaces a member's pod by the rolling update, or every member's with a bare epoch
	// for its value. A primary switches over first, and the request outlasts the epoch that this ends.
	// Its outcome goes from Accepted to Completed, and Pending tells the progress. Removing or changing
	// the annotation calls off the rest. To repeat a value, remove it and wait for its answer to go.
	ActionRestart Action = "restart"
)

// Annotation returns the key that asks for the action.
func (a Action) Annotation() string { return "dbwright.io/" + string(a) }

// Outcome is the answer to a request.
type Outcome string

// The outcomes.
const (
	OutcomeAccepted Outcome = "Accepted"
	OutcomeRefused  Outcome = "Refused"
	// OutcomeCompleted follows Accepted for a restart, once each member serves from a new pod.
	OutcomeCompleted Outcome = "Completed"
)

// Request answers an annotation. It stays for as long as the annotation keeps that value.
type Request struct {
	// Action is switchover, force-promote, replace or restart.
	Action Action `json:"action"`
	// Value is the annotation's value.
	Value string `json:"value"`
	// Outcome is Accepted or Refused. An accepted restart becomes Completed.
	Outcome Outcome `json:"outcome"`
	// Message says what was begun, or why nothing was.
	// +optional
	Message string `json:"message,omitempty"`
	// Claim is the UID of the claim that an accepted replace discards, so that its successor is left alone.
	// +optional
	Claim types.UID `json:"claim,omitempty"`
	// Pending lists the members of an accepted restart that do not yet serve from a new pod.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=9
	Pending []PendingRestart `json:"pending,omitempty"`
}

// PendingRestart is a member whose pod is to be replaced.
type PendingRestart struct {
	// Member is the name of its pod.
	Member string `json:"member"`
	// Pod is the UID of the pod that it had when the request was accepted.
	Pod types.UID `json:"pod"`
}

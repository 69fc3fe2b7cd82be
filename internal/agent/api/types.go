// Package api is the contract between the controller and the agents: the wire types, the layout of a
// member's pod, and a client.
//
// Orders are declarative. The controller compares what an agent reports with what it should hold, and
// sends the whole order again when they differ, so a lost or repeated message does no harm.
package api

import (
	"reflect"
	"slices"
)

// Role is a member's part in replication.
type Role string

// The roles.
const (
	Primary Role = "primary"
	Standby Role = "standby"
)

// Order is all that the controller tells a member.
type Order struct {
	Assignment Assignment `json:"assignment"`
	// Account goes to the primary alone, which keeps it in memory.
	Account Account `json:"account,omitzero"`
}

// Assignment is the part of an order that a member stores on its volume and resumes after a restart.
type Assignment struct {
	// Pod is the UID of the pod that the order is for. A re-created pod waits for an order of its own.
	Pod string `json:"pod"`
	// Volume is the identity of the volume that the order is for.
	Volume string `json:"volume"`
	// Epoch and Revision rank orders. A member refuses one that ranks below the one that it holds.
	Epoch    int64 `json:"epoch"`
	Revision int64 `json:"revision"`

	Role Role `json:"role"`
	// SystemID identifies the cluster's data. Only while it is empty may a primary initialise, and
	// only once it is set may it admit clients.
	SystemID string `json:"systemID,omitempty"`
	// Members names every member, this one too.
	Members []string `json:"members,omitempty"`
	Quorum  Quorum   `json:"quorum,omitzero"`

	// Upstream is what a standby follows.
	Upstream Upstream `json:"upstream,omitzero"`
	// Reclone is set for a standby that reports Stranded.
	Reclone Reclone `json:"reclone,omitempty"`
}

// Equal reports whether two assignments ask for the same.
func (a Assignment) Equal(b Assignment) bool {
	lists := slices.Equal(a.Members, b.Members) && a.Quorum.Equal(b.Quorum)
	a.Members, a.Quorum, b.Members, b.Quorum = nil, Quorum{}, nil, Quorum{}
	return lists && reflect.DeepEqual(a, b)
}

// Precedes reports whether a ranks below b.
func (a Assignment) Precedes(b Assignment) bool {
	return a.Epoch < b.Epoch || a.Epoch == b.Epoch && a.Revision < b.Revision
}

// Quorum makes a commit wait until Acks of the Standbys have flushed it.
type Quorum struct {
	Standbys []string `json:"standbys,omitempty"`
	Acks     int32    `json:"acks,omitempty"`
}

// Equal reports whether two quorums are the same.
func (q Quorum) Equal(other Quorum) bool {
	return q.Acks == other.Acks && slices.Equal(q.Standbys, other.Standbys)
}

// MetBy reports whether the acknowledgements of these members are enough.
func (q Quorum) MetBy(members []string) bool {
	var acks int32
	for _, standby := range q.Standbys {
		if slices.Contains(members, standby) {
			acks++
		}
	}
	return acks >= q.Acks
}

// Upstream is the primary as a standby needs to know it.
type Upstream struct {
	// Address is an IP, because DNS caches dead addresses. It is empty while the primary has none.
	Address string `json:"address,omitempty"`
	// Down means that the primary is not running, so a standby is not at fault for not streaming.
	Down bool `json:"down,omitempty"`
}

// Reclone says what a stranded standby does with its data before it is cloned again.
type Reclone string

// The ways to clone again.
const (
	// RecloneErase frees the space first. Enough other copies exist.
	RecloneErase Reclone = "erase"
	// RecloneKeep sets the data aside until the new copy streams.
	RecloneKeep Reclone = "keep"
)

// Account is the application's database and its owner.
type Account struct {
	// Version changes with any other field, and reveals nothing of the password.
	Version  string `json:"version"`
	Database string `json:"database"`
	Owner    string `json:"owner"`
	Password string `json:"password"`
	// SQL runs once, as part of initialisation.
	SQL []string `json:"sql,omitempty"`
}

// Phase is what a member is doing.
type Phase string

// The phases. Each is also a reason in the status of a member that is not ready.
const (
	PhaseWaiting      Phase = "Waiting"
	PhaseInitializing Phase = "Initializing"
	PhaseCloning      Phase = "Cloning"
	PhaseStarting     Phase = "Starting"
	PhaseRunning      Phase = "Running"
)

// Report is an agent's view of its member. Nothing in it changes while all is well.
type Report struct {
	// Pod is the UID of the agent's pod.
	Pod string `json:"pod"`
	// Volume is a random identity, made when an agent first sees the volume.
	Volume string `json:"volume"`
	// HasData is true if the volume holds a data directory, whether usable or not.
	HasData bool `json:"hasData"`
	// SystemID identifies that data, if it is readable.
	SystemID string `json:"systemID,omitempty"`

	// Assignment and AccountVersion are from the latest order that was accepted.
	Assignment     Assignment `json:"assignment,omitzero"`
	AccountVersion string     `json:"accountVersion,omitempty"`

	Progress
}

// Holds reports whether the member has accepted this order already.
func (r Report) Holds(o Order) bool {
	return r.Assignment.Equal(o.Assignment) && r.AccountVersion == o.Account.Version
}

// Progress is how far a member has come with its order.
type Progress struct {
	Phase Phase `json:"phase"`
	// Ready is the answer to the kubelet's probe.
	Ready bool `json:"ready"`
	// Settled means that the reported order is in force. On a primary it also means that the order's
	// quorum has flushed a position taken after that.
	Settled bool `json:"settled"`
	// Streaming names the standbys that have caught up with this primary and stream from it.
	Streaming []string `json:"streaming,omitempty"`
	// Stranded means that this standby needs WAL which the primary no longer has, or is being cloned
	// beside the data that did.
	Stranded bool `json:"stranded,omitempty"`
	// Failure is the last thing that went wrong. It stays through retries, until one succeeds.
	Failure string `json:"failure,omitempty"`
	// Stuck means that several attempts in a row have failed to keep a server up, and none is under way.
	Stuck bool `json:"stuck,omitempty"`
}

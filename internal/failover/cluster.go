// Package failover decides, from the members as they were observed, what the record should become and
// what each member should be told. It does no I/O and reads no clock.
//
// The record is stored by compare-and-swap, and orders are derived only from a stored record. So a
// controller with an old cache can send an old order, which members refuse, but never a new one.
package failover

import (
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// Record is the part of a resource's status that decides who may commit.
type Record struct {
	Primary string
	v1.Replication
}

// Settled reports whether the primary has confirmed the latest quorum.
func (r Record) Settled() bool {
	return r.SystemID != "" && api.Quorum(r.Guaranteed).Equal(api.Quorum(r.Ordered))
}

// Member is one place in the StatefulSet, whether a pod fills it or not.
type Member struct {
	Name string
	// MayHoldData is true if its claim has a volume.
	MayHoldData bool
	// Address is the IP of its pod, if any.
	Address string
	// Report is nil unless its agent is connected.
	Report *api.Report
}

// Cluster is all that a decision rests on.
type Cluster struct {
	Record Record
	// Members has every possible member, by ordinal.
	Members []Member
	// Standbys and Durability are what the spec asks for.
	Standbys   int
	Durability v1.Durability
}

// Size returns the number of pods to run. A member that the spec no longer wants stays for as long as
// the record relies on it.
func (c Cluster) Size() int {
	// An empty first member proves nothing until every other volume has been looked at.
	first := c.Members[0].Report
	searching := c.Record.Epoch == 0 && first != nil && !first.HasData

	size := c.Standbys + 1
	for i, m := range c.Members {
		if m.Name == c.Record.Primary || slices.Contains(c.Record.Guaranteed.Standbys, m.Name) || searching && m.MayHoldData {
			size = max(size, i+1)
		}
	}
	return size
}

// Route returns the role under which Services should lead to a member, or "" for none. Only the word of
// a serving primary takes a standby out: one that is cut off cannot say so itself.
func (c Cluster) Route(member string) api.Role {
	primary := c.runningPrimary()
	switch {
	case c.Record.Epoch == 0:
		return ""
	case member == c.Record.Primary:
		return api.Primary
	case primary != nil && primary.Ready && !slices.Contains(primary.Streaming, member):
		return ""
	default:
		return api.Standby
	}
}

// Assignment returns what a member should hold under the record, or false if it should be told nothing.
func (c Cluster) Assignment(m Member) (api.Assignment, bool) {
	record := c.Record
	if m.Report == nil || record.Epoch == 0 || m.Name != record.Primary && record.SystemID == "" {
		return api.Assignment{}, false
	}
	assignment := api.Assignment{
		Pod:      m.Report.Pod,
		Volume:   m.Report.Volume,
		Epoch:    record.Epoch,
		Revision: record.Revision,
		Role:     api.Primary,
		SystemID: record.SystemID,
		Members:  names(c.Members[:c.Size()]),
		Quorum:   api.Quorum(record.Ordered),
	}
	if m.Name == record.Primary {
		return assignment, true
	}
	primary := c.runningPrimary()
	assignment.Role = api.Standby
	assignment.Upstream = api.Upstream{Address: c.primary().Address, Down: primary == nil}
	if m.Report.Stranded && primary != nil {
		// Erase nothing while that would leave fewer copies than a commit needs.
		assignment.Reclone = api.RecloneKeep
		if assignment.Quorum.MetBy(without(primary.Streaming, m.Name)) {
			assignment.Reclone = api.RecloneErase
		}
	}
	return assignment, true
}

func (c Cluster) primary() Member {
	for _, m := range c.Members {
		if m.Name == c.Record.Primary {
			return m
		}
	}
	return Member{}
}

// runningPrimary returns the primary's report if its server runs on the recorded data.
func (c Cluster) runningPrimary() *api.Report {
	if r := c.primary().Report; r != nil && r.Phase == api.PhaseRunning && r.SystemID == c.Record.SystemID {
		return r
	}
	return nil
}

func names(members []Member) []string {
	list := make([]string, len(members))
	for i, m := range members {
		list[i] = m.Name
	}
	return list
}

func without(list []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other == name })
}

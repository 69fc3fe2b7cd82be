package failover

import (
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// nextQuorum changes the quorum in two steps, so that the record never claims more than the servers
// give. The first orders the new quorum and guarantees only what the old and the new both do: the
// larger set and the smaller count. The second waits until the primary uses the new quorum and that
// quorum has flushed all earlier commits.
func (c Cluster) nextQuorum() Record {
	next := c.Record
	primary := c.runningPrimary()
	target := c.target(primary)
	switch {
	case !api.Quorum(target).Equal(api.Quorum(next.Ordered)):
		next.Revision++
		next.Ordered = target
		next.Guaranteed.Acks = min(next.Guaranteed.Acks, target.Acks)
		next.Guaranteed.Standbys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(next.Guaranteed.Standbys, target.Standbys))))
		if next.SystemID == "" { // No commit has been made, so no member is relied on.
			next.Guaranteed.Standbys = target.Standbys
		}
	case primary != nil && primary.Settled && primary.Assignment.Epoch == next.Epoch && primary.Assignment.Revision == next.Revision:
		next.Guaranteed = next.Ordered
	}
	return next
}

// target returns the quorum that the primary should use now.
func (c Cluster) target(primary *api.Report) v1.Quorum {
	ordered, wanted := c.Record.Ordered, c.wanted(c.Record.Primary)
	if c.Record.SystemID == "" {
		return c.quorumOf(wanted)
	}
	if primary == nil {
		return ordered
	}
	// A new standby counts once it streams. Until then it could only raise the count and block commits.
	target := c.quorumOf(slices.DeleteFunc(wanted, func(name string) bool {
		return !slices.Contains(ordered.Standbys, name) && !slices.Contains(primary.Streaming, name)
	}))
	met := func(q v1.Quorum) bool { return api.Quorum(q).MetBy(primary.Streaming) }
	for c.Durability == v1.DurabilityPreferred && !met(target) {
		target.Acks--
	}
	if len(target.Standbys) < len(ordered.Standbys) && met(ordered) && !met(target) {
		return ordered // Scaling in would remove the very standbys that commits depend on.
	}
	return target
}

// quorumOf asks for half of the standbys, rounded up. With the primary, that is a majority of members.
func (c Cluster) quorumOf(standbys []string) v1.Quorum {
	if len(standbys) == 0 {
		return v1.Quorum{}
	}
	if c.Durability == v1.DurabilityAsync {
		return v1.Quorum{Standbys: standbys}
	}
	return v1.Quorum{Standbys: standbys, Acks: int32(len(standbys)+1) / 2}
}

// wanted returns the standbys that the spec asks for.
func (c Cluster) wanted(primary string) []string {
	return without(names(c.Members[:c.Standbys+1]), primary)
}

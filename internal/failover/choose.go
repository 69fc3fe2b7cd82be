package failover

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

var errFencing = errors.New("the members are being fenced")

// fenced reports whether a member has promised to ignore every earlier primary, and then told its position.
func (c Cluster) fenced(m Member) bool {
	return c.acting(m, api.Fenced) != nil && c.hasData(m) && m.Report.Position != api.Position{}
}

// voters returns the members whose answers count in an election.
func (c Cluster) voters() []Member {
	voters := only(c.Members, func(m Member) bool { return c.Record.votes(m.Name) })
	if c.Record.Primary != "" {
		return voters
	}
	// With the status lost, a volume was made a voter only because it might hold the data.
	return only(voters, func(m Member) bool {
		if m.Report == nil {
			return m.MayHoldData
		}
		return m.Report.SystemID == c.Record.SystemID
	})
}

// choose names the epoch's primary, once some fenced voter is sure to hold every acknowledged commit and
// the old primary can get no more acknowledged.
func (c Cluster) choose() (Record, error) {
	record, target, voters := c.Record, c.member(c.Record.Election.Target), c.voters()
	fenced := only(voters, c.fenced)
	missing := only(voters, func(m Member) bool { return !c.fenced(m) })
	fencedStandbys := only(fenced, func(m Member) bool { return m.Name != record.Primary })
	// These are enough if a commit is on more voters than they leave out.
	enough := func(some []Member) bool { return len(some) > 0 && len(voters)-len(some) <= int(record.Guaranteed.Acks) }
	// A member that can be reached is given a moment, where its answer would make for a better choice.
	awaited := func(m Member) bool { return m.Report != nil && !c.fenced(m) && c.elapsed() < c.Timeout }

	switch {
	case awaited(target):
		return record, errFencing
	case record.Election.Repeats > 0 && enough(fencedStandbys):
		// A primary that no standby can follow always has the most log, and would win for ever.
		return c.promote(c.best(fencedStandbys)), nil
	case enough(fenced):
	case slices.ContainsFunc(missing, awaited):
		return record, errFencing
	case c.fenced(c.primary()):
		// It holds every commit itself, and has stopped.
	case record.Election.Cause == v1.CauseForced && c.fenced(target):
		return c.force(c.best(append([]Member{target}, fenced...)), fenced), nil // The target need be no voter.
	case len(voters) == 0:
		return record, errNoData
	case c.Durability != v1.DurabilityAsync || record.Primary == "" || len(fenced) < c.needed():
		return record, c.blocked(missing, fenced)
	case c.elapsed() < (api.IsolationFactor+1)*c.Timeout:
		return record, errors.New("giving the old primary time to stop itself")
	}
	return c.promote(c.best(fenced)), nil
}

// best returns the member with the most log. Among equals it prefers one that can stay the primary.
func (c Cluster) best(members []Member) Member {
	merits := func(m Member) []bool {
		meant := c.Record.Fencing() && m.Name == c.Record.Election.Target
		return []bool{meant, !m.Leaving, !m.Report.Full, m.Name != c.Record.Primary, m.PodReady, c.wants(m), !m.Cordoned, !m.Outdated}
	}
	return slices.MaxFunc(members, func(a, b Member) int {
		return cmp.Or(a.Report.Position.Compare(b.Report.Position), slices.CompareFunc(merits(a), merits(b), compareBools))
	})
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// promote records the choice. The voters and the count stay, so the commits of earlier epochs remain
// guaranteed even if the winner is lost before any standby has followed it.
func (c Cluster) promote(winner Member) Record {
	last := c.Record
	others := func(standbys []string) []string {
		return without(union(standbys, []string{last.Primary}), winner.Name, "")
	}
	c.Record = last.withPrimary(winner)
	c.Record.Guaranteed.Standbys = others(last.Guaranteed.Standbys)
	c.Record.Ordered.Standbys = others(last.Ordered.Standbys)
	if last.Primary == "" {
		return c.Record.ordering(c.quorumOf(without(names(c.wanted()), winner.Name)))
	}
	return c.Record.ordering(c.target(nil))
}

// force records a choice that may lose commits. The members that were not fenced count again once they stream.
func (c Cluster) force(winner Member, fenced []Member) Record {
	next := c.Record.withPrimary(winner)
	next.Ordered = c.quorumOf(without(names(fenced), winner.Name))
	next.Guaranteed = v1.Quorum{Standbys: next.Ordered.Standbys}
	return next
}

func (r Record) withPrimary(winner Member) Record {
	r.Primary, r.Election.Phase = winner.Name, v1.ElectionPromoting
	r.Revision++
	return r
}

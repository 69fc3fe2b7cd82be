package failover

import (
	"testing"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

func TestChoice(t *testing.T) {
	repeated := v1.Election{Phase: v1.ElectionFencing, Cause: v1.CauseSilent, Repeats: 1}
	check(t, next, []decision{
		{
			"the longest log wins, and the voters stay", electing(2, required).at(1, 5, 10).at(2, 5, 11),
			"6.2 primary=m2 Promoting Silent target= repeats=0 guaranteed={[m0 m1] 1} ordered={[m0 m1] 1}",
		},
		{"a later epoch beats a longer log", electing(2, required).at(1, 5, 10).at(2, 4, 99), "primary=m1"},
		{"the old primary may win", electing(2, required).at(0, 5, 12).at(1, 5, 10).at(2, 5, 10), "6.2 primary=m0"},
		{"but not again, if the others are enough", electing(2, required).during(repeated).at(0, 5, 12).at(1, 5, 11).at(2, 5, 10), "primary=m1"},
		{"and again if they are not", electing(2, required).during(repeated).at(0, 5, 12).at(1, 5, 11), "6.2 primary=m0"},
		{"it is enough alone", electing(4, preferred).at(0, 5, 10), "6.3 primary=m0"},
		{"three of five are enough", electing(4, required).at(1, 5, 10).at(2, 5, 12).at(3, 5, 11), "primary=m2"},
		{"a member that does not vote does not win", electing(2, required).at(1, 5, 10).at(2, 5, 9).at(3, 5, 99), "primary=m1"},
		{"nor does one that is to be replaced", electing(3, required).replacing(3).at(0, 5, 9).at(1, 5, 10).at(3, 5, 10).cordoned(1), "primary=m1"},
		{"Preferred does not wait for the lost primary", electing(1, preferred).at(1, 5, 10), "guaranteed={[m0] 0} ordered={[m0] 0}"},
		{"Async gives the old primary time", electing(2, async).at(1, 5, 10).at(2, 5, 9).aged(5 * time.Second), "time to stop itself"},
		{"and then risks the loss", electing(2, async).at(1, 5, 10).at(2, 5, 9).aged(6 * time.Second), "primary=m1"},
	})
}

func TestTies(t *testing.T) {
	tied := func() *Cluster { return electing(2, required).at(0, 5, 10).at(1, 5, 10).at(2, 5, 10) }
	meant := v1.Election{Phase: v1.ElectionFencing, Cause: v1.CauseRequested, Target: "m2"}
	check(t, next, []decision{
		{"the first standby wins", tied(), "primary=m1"},
		{"the target comes before all else", tied().during(meant).cordoned(2), "primary=m2"},
		{"but not before a longer log", tied().during(meant).at(1, 5, 11), "primary=m1"},
		{"not one that is leaving", tied().leaving(1), "primary=m2"},
		{"not one that is full", tied().full(1), "primary=m2"},
		{"not one that is cordoned", tied().cordoned(1), "primary=m2"},
		{"not one that is outdated", tied().outdated(1), "primary=m2"},
		{"not one that is being scaled away", tied().cordoned(1).wanting(1, required), "primary=m1"},
		{"the old primary, if the rest are full", tied().full(1, 2), "6.2 primary=m0"},
	})
}

func TestBlockedElection(t *testing.T) {
	const why = ", which may hold commits that no other member has"
	half := func() *Cluster { return electing(2, required).at(1, 5, 10) }
	meant := v1.Election{Phase: v1.ElectionFencing, Cause: v1.CauseRequested, Target: "m2"}
	refused := func(c *Cluster) {
		c.Record.Requests = []v1.Request{{Action: v1.ActionForcePromote, Value: "m1@6", Outcome: v1.OutcomeRefused}}
	}
	check(t, next, []decision{
		{"it names the missing, and the way out", half(), "waiting for m0, m2" + why + "; to accept their loss, annotate the resource with dbwright.io/force-promote=m1@6."},
		{"which is the longest log", electing(4, required).at(1, 5, 10).at(3, 5, 11), "force-promote=m3@6."},
		{"and is none if nobody is fenced", electing(2, required), "waiting for m0, m1, m2" + why + "."},
		{"a request that was refused must go first", half().asking(v1.ActionForcePromote, "m1@6").with(refused), "remove the refused annotation"},
		{"a member that is to be replaced can be spared", half().at(2, 5, 10).replacing(2), "m2 is to be replaced, and counts again only if the annotation dbwright.io/replace is removed"},
		{"a promise without a position does not count", half().at(2, 0, 0), "waiting for m0, m2"},
		{"nor does other data", half().at(2, 5, 10).with(func(c *Cluster) { c.Members[2].Report.SystemID = "theirs" }), "waiting for m0, m2"},
		{"nor an earlier pod's order", half().at(2, 5, 10).with(func(c *Cluster) { c.Members[2].Report.Pod = "new" }), "waiting for m0, m2"},
		{"Async needs a majority", electing(2, async).at(1, 5, 10), "waiting for m0, m2"},
		{"a member in reach gets a moment", half().reporting(2, holding(api.Standby, 5)).aged(time.Second), "being fenced"},
		{"so does the target, although the rest are enough", half().at(0, 5, 10).during(meant).reporting(2, holding(api.Standby, 5)).aged(time.Second), "being fenced"},
		{"but no more, whatever the clock of another controller said", half().at(0, 5, 10).during(meant).reporting(2, holding(api.Standby, 5)).aged(-time.Hour), "primary=m1"},
	})
}

// searching returns an election among three volumes, with the status lost.
func searching(durability v1.Durability) *Cluster {
	return electing(2, durability).during(v1.Election{Phase: v1.ElectionFencing, Cause: v1.CauseStatusLost}).with(func(c *Cluster) {
		c.Record.Primary, c.Record.Guaranteed, c.Record.Ordered = "", v1.Quorum{Standbys: []string{"m0", "m1", "m2"}}, v1.Quorum{}
	})
}

func TestChoiceWithTheStatusLost(t *testing.T) {
	two := func(durability v1.Durability) *Cluster { return searching(durability).at(0, 4, 10).at(1, 5, 9) }
	check(t, next, []decision{
		{"every volume is needed", two(required), "waiting for m2"},
		{"even under Async", two(async), "waiting for m2"},
		{"nothing is guaranteed until the winner confirms it", two(required).at(2, 5, 8), "primary=m1 Promoting StatusLost target= repeats=0 guaranteed={[m0 m2] 0} ordered={[m0 m2] 1}"},
		{"a volume that turns out empty is not needed", two(required).reporting(2, &api.Report{}), "primary=m1"},
		{"nor is half a clone", two(required).reporting(2, &api.Report{HasData: true}), "primary=m1"},
		{"nor other data", two(required).reporting(2, &api.Report{HasData: true, SystemID: "theirs"}), "primary=m1"},
		{"all may be gone", searching(required).reporting(0, &api.Report{}).reporting(1, &api.Report{}).reporting(2, &api.Report{}), "no volume holds usable data"},
	})
}

func TestForcedChoice(t *testing.T) {
	forced := func(standbys int) *Cluster {
		return electing(standbys, required).during(v1.Election{Phase: v1.ElectionFencing, Cause: v1.CauseForced, Target: "m1"})
	}
	check(t, next, []decision{
		{"it leaves out the unfenced", forced(4).at(1, 5, 10).at(3, 5, 9), "primary=m1 Promoting Forced target=m1 repeats=0 guaranteed={[m3] 0} ordered={[m3] 1}"},
		{"it loses no more than it must", forced(4).at(1, 5, 10).at(3, 5, 11), "primary=m3 Promoting Forced"},
		{"the target need be no voter", forced(2).at(1, 5, 10).with(func(c *Cluster) { c.Record.Guaranteed.Standbys = []string{"m2"} }), "primary=m1"},
		{"it may leave out all others", forced(2).at(1, 5, 10), "guaranteed={[] 0} ordered={[] 0}"},
		{"a safe choice comes first", forced(2).at(1, 5, 10).at(2, 5, 11), "primary=m2 Promoting Forced target=m1 repeats=0 guaranteed={[m0 m1] 1}"},
		{"no other member takes the target's place", forced(2).at(2, 5, 10), "waiting for m0, m1"},
	})
}

func TestUnseenVolumeDoesNotUndoAForcedChoice(t *testing.T) {
	c := searching(required).at(1, 5, 10).asking(v1.ActionForcePromote, "m1@6")
	c.Record, _ = c.Next()
	c.Record, _ = c.at(1, 5, 10).Next()
	if c.reporting(0, holding(api.Primary, 30)); c.Record.Primary != "m1" || c.Outranked() {
		t.Errorf("a member from epoch 30 returns to %+v", c.Record)
	}
}

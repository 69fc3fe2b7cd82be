package failover

import (
	"testing"
	"time"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

func TestOrderedQuorum(t *testing.T) {
	promoted := func(age time.Duration) *Cluster {
		return serving(1, preferred).streaming().during(v1.Election{Phase: v1.ElectionPromoting}).aged(age).
			with(func(c *Cluster) { c.Members[0].Report.Ready = false })
	}
	check(t, next, []decision{
		{"Required blocks", serving(2, required).streaming(), "unchanged"},
		{"Preferred carries on", serving(4, preferred).streaming("m3"), "guaranteed={[m1 m2 m3 m4] 1} ordered={[m1 m2 m3 m4] 1}"},
		{"but gives a standby a moment to follow a new primary", promoted(time.Second), "unchanged"},
		{"and no more", promoted(5 * time.Second), "ordered={[m1] 0}"},
		{"Async never waits", serving(2, required).wanting(2, async), "guaranteed={[m1 m2] 0} ordered={[m1 m2] 0}"},
		{"a new standby does not count yet", serving(2, required).wanting(8, required), "unchanged"},
		{"it counts once it streams", serving(2, required).wanting(8, required).streaming("m1", "m2", "m5"), "guaranteed={[m1 m2 m5] 1} ordered={[m1 m2 m5] 2}"},
		{"scaling in keeps the voters at first", serving(4, required).wanting(2, required), "guaranteed={[m1 m2 m3 m4] 1} ordered={[m1 m2] 1}"},
		{"it spares the standbys that commits depend on", serving(4, required).wanting(2, required).streaming("m3", "m4"), "unchanged"},
		{"but not a count from a weaker durability", serving(4, async).wanting(2, required).streaming("m3", "m4"), "ordered={[m1 m2 m3 m4] 2}"},
		{"it goes ahead when commits are blocked anyway", serving(8, required).wanting(2, required).streaming("m8"), "ordered={[m1 m2] 1}"},
	})
}

func TestGuaranteeAwaitsThePrimary(t *testing.T) {
	raised := func(change func(*Cluster)) *Cluster {
		return serving(2, required).with(func(c *Cluster) { c.Record.Guaranteed.Acks = 0 }).with(change)
	}
	check(t, next, []decision{
		{"it confirms", raised(func(*Cluster) {}), "5.7 primary=m0 target= repeats=0 guaranteed={[m1 m2] 1}"},
		{"it has not settled", raised(func(c *Cluster) { c.Members[0].Report.Settled = false }), "unchanged"},
		{"it confirms an earlier order", raised(func(c *Cluster) { c.Record.Revision++ }), "unchanged"},
		{"it is out of reach", raised(func(c *Cluster) { c.away(0) }), "unchanged"},
	})
}

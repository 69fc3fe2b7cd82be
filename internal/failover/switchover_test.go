package failover

import (
	"testing"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// ledByM2 returns a cluster of three whose primary is the last.
func ledByM2() *Cluster {
	c := serving(2, required).streaming("m0", "m1")
	c.Members[0].Report, c.Members[2].Report = c.Members[2].Report, c.Members[0].Report
	c.Record.Primary, c.Record.Ordered.Standbys, c.Record.Guaranteed.Standbys = "m2", []string{"m0", "m1"}, []string{"m0", "m1"}
	return c
}

func TestSwitchoverCauses(t *testing.T) {
	done := func(from, target string) v1.Election {
		return v1.Election{Phase: v1.ElectionDone, Cause: v1.CauseCordoned, From: from, Target: target}
	}
	check(t, next, []decision{
		{"a cordon", serving(2, required).cordoned(0), "5.8 primary=m0 HandingOver Cordoned target=m1"},
		{"to a member that can stay", serving(3, required).cordoned(0, 1).full(2), "target=m3"},
		{"whoever was meant to win last time", serving(2, required).cordoned(0).outdated(1).during(done("m2", "m1")), "HandingOver Cordoned target=m2"},
		{"if there is one", serving(2, required).cordoned(0, 1).leaving(2), "unchanged"},
		{"scaling in", ledByM2().wanting(1, required), "HandingOver ScaleIn target=m0"},
		{"an update", serving(2, required).outdated(0), "HandingOver Update target=m1"},
		{"after the standbys'", serving(2, required).outdated(0, 2), "unchanged"},
		{"and their return", serving(2, required).outdated(0).away(2), "unchanged"},
		{"one that failed is not tried again at once", serving(2, required).cordoned(0).during(done("m0", "m1")).aged(29 * time.Second), "unchanged"},
		{"but later", serving(2, required).cordoned(0).during(done("m0", "m1")).aged(30 * time.Second), "HandingOver"},
	})
}

func handingOver() *Cluster {
	return serving(2, required).during(v1.Election{Phase: v1.ElectionHandingOver, Cause: v1.CauseRequested, From: "m0", Target: "m2"}).aged(0)
}

func TestHandover(t *testing.T) {
	stopped := func(c *Cluster) { c.faulty(api.FaultStopped).Members[0].Report.Order.Successor = "m2" }
	check(t, next, []decision{
		{"it waits for the primary to stop", handingOver(), "unchanged"},
		{"then fences", handingOver().with(stopped), "6.1 primary=m0 Fencing Requested target=m2"},
		{"even with no standby left", handingOver().with(stopped).away(1, 2), "Fencing Requested"},
		{"it is called off if the target fails first", handingOver().away(2).streaming("m1"), "5.8 primary=m0 Done"},
		{"or says that it is unfit", handingOver().full(2), "5.8 primary=m0 Done"},
		{"but not by a controller that merely cannot reach it", handingOver().away(2), "unchanged"},
		{"it ends when the winner serves", serving(2, required).during(v1.Election{Phase: v1.ElectionPromoting}), "5.7 primary=m0 Done"},
	})
}

func TestRestart(t *testing.T) {
	restart := func(_ *testing.T, c Cluster) string {
		name, err := c.Restart()
		if err != nil {
			return name + err.Error()
		}
		return "restart " + name
	}
	all := func() *Cluster { return serving(2, required).outdated(0, 1, 2) }
	check(t, restart, []decision{
		{"the last standby goes first", all(), "restart m2"},
		{"then the next", serving(2, required).outdated(0, 1), "restart m1"},
		{"after the last has rejoined", serving(2, required).outdated(0, 1).streaming("m1"), "waiting for m2 to be ready"},
		{"never two at once", all().leaving(2), "waiting for m2 to be ready"},
		{"nor while one is away", all().away(1), "waiting for m1 to be ready"},
		{"one that does not stream is no loss", all().streaming("m2"), "restart m1"},
		{"not in an election", electing(2, required).outdated(1), "waiting for a settled primary"},
		{"not while the quorum changes", all().with(func(c *Cluster) { c.Record.Guaranteed.Acks = 0 }), "waiting for a settled primary"},
		{"the primary hands over", serving(2, required).outdated(0), "waiting for a standby to take over"},
		{"unless it is alone", serving(0, preferred).outdated(0), "restart m0"},
		{"there may be nothing to do", serving(2, required), "up to date"},
	})
}

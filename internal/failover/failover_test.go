package failover

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/internal/agent/api"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

func name(ordinal int) string { return fmt.Sprint("m", ordinal) }

// newCluster returns members whose agents run on empty volumes.
func newCluster(standbys int, durability v1.Durability) Cluster {
	c := Cluster{Standbys: standbys, Durability: durability}
	for i := range v1.MaxStandbys + 1 {
		c.Members = append(c.Members, Member{Name: name(i)})
		if i <= standbys {
			c.Members[i].MayHoldData, c.Members[i].Report = true, &api.Report{}
		}
	}
	return c
}

func holding(role api.Role, epoch int64) *api.Report {
	return &api.Report{HasData: true, SystemID: "data", Assignment: api.Assignment{Role: role, Epoch: epoch, Revision: 7, SystemID: "data"}}
}

func TestEstablish(t *testing.T) {
	for _, tc := range []struct {
		name    string
		arrange func(c *Cluster)
		want    string // "PRIMARY EPOCH SYSTEM", or a part of the refusal.
		size    int
	}{
		{"empty volumes start a cluster", func(*Cluster) {}, "m0 1 ", 3},
		{"a member without a volume is not waited for", func(c *Cluster) { c.Members[2] = Member{Name: "m2"} }, "m0 1 ", 3},
		{"a volume that has not been seen is", func(c *Cluster) { c.Members[2].Report = nil }, "the volumes of m2", 3},
		{"even one that the spec no longer names", func(c *Cluster) { c.Members[5].MayHoldData = true }, "the volumes of m5", 6},
		{"a standby's data forbids initialising", func(c *Cluster) { c.Members[1].Report = holding(api.Standby, 1) }, "never initialised again", 3},
		{"so does data that cannot be read", func(c *Cluster) { c.Members[0].Report.HasData = true }, "never initialised again", 3},
		{"so does the memory of data", func(c *Cluster) { c.Members[0].Report.Assignment.SystemID = "data" }, "never initialised again", 3},
		{"the stored primary resumes above every stored epoch", func(c *Cluster) {
			c.Members[1].Report, c.Members[2].Report = holding(api.Primary, 3), holding(api.Standby, 4)
		}, "m1 5 data", 3},
		{"two primaries are left to a person", func(c *Cluster) {
			c.Members[0].Report, c.Members[1].Report = holding(api.Primary, 1), holding(api.Primary, 2)
		}, "m0, m1 each hold a primary", 3},
		{"a restored status catches up with the members", func(c *Cluster) {
			c.Record = Record{Primary: "m0", Replication: v1.Replication{Epoch: 2, Revision: 3, SystemID: "data"}}
			c.Members[0].Report = holding(api.Primary, 2)
		}, "m0 3 data", 3},
		{"but never takes up other data", func(c *Cluster) {
			c.Record = Record{Primary: "m0", Replication: v1.Replication{Epoch: 1, SystemID: "ours"}}
			c.Members[0].Report = holding(api.Primary, 2)
		}, "another cluster's data", 3},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := newCluster(2, v1.DurabilityRequired)
			tc.arrange(&c)
			next, err := c.Next()
			if err != nil && (!strings.Contains(err.Error(), tc.want) || !reflect.DeepEqual(next, c.Record)) {
				t.Errorf("got %+v and %q, want %q", next, err, tc.want)
			}
			if got := fmt.Sprint(next.Primary, " ", next.Epoch, " ", next.SystemID); err == nil && got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
			if c.Size() != tc.size {
				t.Errorf("the size is %d, want %d", c.Size(), tc.size)
			}
		})
	}
}

// running returns a settled cluster of n standbys, of which the primary sees only these stream.
func running(n int, durability v1.Durability, streaming ...string) Cluster {
	c := newCluster(n, durability)
	quorum := c.quorumOf(c.wanted("m0"))
	c.Record = Record{Primary: "m0", Replication: v1.Replication{Epoch: 1, Revision: 7, SystemID: "data", Guaranteed: quorum, Ordered: quorum}}
	c.Members[0].Report = holding(api.Primary, 1)
	c.Members[0].Report.Progress = api.Progress{Phase: api.PhaseRunning, Ready: true, Settled: true, Streaming: streaming}
	return c
}

func TestOrderedQuorum(t *testing.T) {
	for _, tc := range []struct {
		name     string
		cluster  Cluster
		standbys int
		want     string
	}{
		{"Required blocks", running(2, v1.DurabilityRequired), 2, "{[m1 m2] 1}"},
		{"Preferred carries on", running(4, v1.DurabilityPreferred, "m3"), 4, "{[m1 m2 m3 m4] 1}"},
		{"Async never waits", running(2, v1.DurabilityAsync, "m1", "m2"), 2, "{[m1 m2] 0}"},
		{"a new standby does not count yet", running(2, v1.DurabilityRequired, "m1", "m2"), 8, "{[m1 m2] 1}"},
		{"it counts once it streams", running(2, v1.DurabilityRequired, "m1", "m2", "m5"), 8, "{[m1 m2 m5] 2}"},
		{"scaling in spares the standbys that commits depend on", running(4, v1.DurabilityRequired, "m3", "m4"), 2, "{[m1 m2 m3 m4] 2}"},
		{"but goes ahead when commits are blocked anyway", running(8, v1.DurabilityRequired, "m1"), 2, "{[m1 m2] 1}"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tc.cluster.Standbys = tc.standbys
			if next, err := tc.cluster.Next(); err != nil || fmt.Sprint(next.Ordered) != tc.want {
				t.Errorf("got %v and %v, want %s", next.Ordered, err, tc.want)
			}
		})
	}
}

func TestStrandedStandbyErasesOnlyWhenEnoughCopiesRemain(t *testing.T) {
	for want, c := range map[api.Reclone]Cluster{
		api.RecloneErase: running(2, v1.DurabilityRequired, "m2"),
		api.RecloneKeep:  running(2, v1.DurabilityRequired, "m1"),
	} {
		c.Members[1].Report.Stranded = true
		if got, _ := c.Assignment(c.Members[1]); got.Reclone != want {
			t.Errorf("got %q, want %q", got.Reclone, want)
		}
		c.Members[0].Report = nil
		if got, _ := c.Assignment(c.Members[1]); got.Reclone != "" || !got.Upstream.Down {
			t.Errorf("with no primary, got %+v", got)
		}
	}
}

// history is a primary, its standbys and a record, whose messages may be late.
type history struct {
	Cluster
	inForce  api.Assignment   // What the primary uses.
	sent     []api.Assignment // Orders that may still arrive.
	reports  []api.Report     // Reports that the controller may still be looking at.
	online   map[string]bool
	flushed  map[string]int
	position int
	mark     int
	acked    int // The position of the last acknowledged commit.
}

func (h *history) holders(position int) (names []string) {
	for _, m := range h.inForce.Members {
		if m != "m0" && h.flushed[m] >= position {
			names = append(names, m)
		}
	}
	return names
}

func (h *history) report() api.Report {
	r := *holding(api.Primary, 0)
	r.Assignment, r.Phase, r.Settled = h.inForce, api.PhaseRunning, h.inForce.Quorum.MetBy(h.holders(h.mark))
	r.Streaming = slices.DeleteFunc(h.holders(0), func(m string) bool { return !h.online[m] })
	return r
}

func (h *history) decide(report api.Report) {
	h.Members[0].Report = &report
	order, _ := h.Assignment(h.Members[0])
	h.sent = append(h.sent, order)
	h.Record, _ = h.Next()
}

func (h *history) deliver(order api.Assignment) {
	if order.Precedes(h.inForce) {
		return
	}
	if !order.Quorum.Equal(h.inForce.Quorum) {
		h.position++
		h.mark = h.position
	}
	h.inForce = order
}

func (h *history) stream(member string) {
	if h.online[member] && slices.Contains(h.inForce.Members, member) {
		h.flushed[member] = h.position
	}
	if h.inForce.Quorum.MetBy(h.holders(h.position)) {
		h.acked = h.position
	}
}

// recent draws mostly the latest of a list, and now and then an old one.
func recent[T any](t *rapid.T, list []T) T {
	return list[max(len(list)-1-rapid.SampledFrom([]int{0, 0, 0, 1, 3, 9}).Draw(t, "age"), 0)]
}

var (
	durabilities = rapid.SampledFrom([]v1.Durability{v1.DurabilityRequired, v1.DurabilityPreferred, v1.DurabilityAsync})
	// Both ends are drawn, because small draws are the likeliest and scaling in removes the highest ordinals.
	standby = rapid.OneOf(rapid.Map(rapid.IntRange(1, 8), name), rapid.Map(rapid.IntRange(0, 7), func(i int) string { return name(8 - i) }))
)

// step lets one thing happen.
func (h *history) step(t *rapid.T) {
	switch rapid.IntRange(0, 9).Draw(t, "step") {
	case 0:
		h.Standbys, h.Durability = rapid.IntRange(0, 8).Draw(t, "standbys"), durabilities.Draw(t, "durability")
	case 1:
		m := standby.Draw(t, "standby")
		h.online[m] = !h.online[m]
	case 2:
		h.position++
	case 3, 4:
		for _, m := range rapid.SliceOfN(standby, 1, 12).Draw(t, "streamers") {
			h.stream(m)
		}
	case 5, 6:
		h.deliver(recent(t, h.sent))
	default:
		h.reports = append(h.reports, h.report())
		h.decide(recent(t, h.reports))
	}
}

func TestRecordNeverClaimsMoreThanTheServersGive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &history{Cluster: running(rapid.IntRange(0, 8).Draw(t, "standbys"), durabilities.Draw(t, "durability")), online: map[string]bool{}, flushed: map[string]int{}}
		h.inForce, _ = h.Assignment(h.Members[0])
		h.sent, h.reports = append(h.sent, h.inForce), append(h.reports, h.report())
		for _, m := range h.Members {
			h.online[m.Name] = true
		}
		for range 300 {
			h.step(t)
			var holders []string
			for _, m := range h.Members[1:h.Size()] {
				if h.flushed[m.Name] >= h.acked {
					holders = append(holders, m.Name)
				}
			}
			if !api.Quorum(h.Record.Guaranteed).MetBy(holders) {
				t.Fatalf("the record is %+v, but of the remaining standbys only %v hold the last commit", h.Record, holders)
			}
		}

		// Once the faults stop, the record reaches what the spec asks for.
		for range 6 {
			for _, m := range h.Members {
				h.online[m.Name] = true
				h.stream(m.Name)
			}
			h.decide(h.report())
			h.deliver(h.sent[len(h.sent)-1])
		}
		if want := h.quorumOf(h.wanted("m0")); !h.Record.Settled() || fmt.Sprint(h.Record.Ordered) != fmt.Sprint(want) || h.Size() != h.Standbys+1 {
			t.Fatalf("the record is %+v, want %v", h.Record, want)
		}
	})
}

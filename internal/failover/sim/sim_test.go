package sim

import (
	"flag"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history")
	histories = flag.Int("histories", 10_000, "how many histories to run, with consecutive seeds")
)

// replay runs a history again, as only now is its trace worth the cost.
func replay(seed uint64) string {
	w := newWorld(seed, newTally())
	w.tracing = true
	w.run()
	return strings.Join(w.trace, "\n")
}

func TestHistories(t *testing.T) {
	t.Logf("%d histories from -seed %d", *histories, *firstSeed)
	defer debug.SetGCPercent(debug.SetGCPercent(1000)) // Hardly anything outlives its step.
	total := newTally()
	for i := range uint64(*histories) {
		seed := *firstSeed + i
		w := newWorld(seed, total)
		if w.run(); w.failure != nil {
			t.Fatalf("\n%s\n-seed %d: %s: %s", replay(seed), seed, w.failure.breach, w.failure.detail)
		}
	}
	if *histories == 1 {
		t.Log("\n" + replay(*firstSeed))
	}
	thousands := *histories / 1000
	for e, want := range expected {
		t.Logf("%8d %s", total.events[e], want.name)
		if total.events[e] < want.least*thousands {
			t.Errorf("too few %s: want %d", want.name, want.least*thousands)
		}
	}
	for _, f := range faults {
		t.Logf("%8d × %s", total.struck[f.name], f.name)
		if total.struck[f.name] < 90*thousands {
			t.Errorf("too few of the fault %q", f.name)
		}
	}
}

func TestSabotageLosesACommit(t *testing.T) {
	for name, s := range map[string]sabotage{"without the fence": noFence, "without the quorum rule": noQuorum, "with trust in disks": noDoubt} {
		t.Run(name, func(t *testing.T) {
			for i := range uint64(2000) {
				w := newWorld(*firstSeed+i, newTally())
				w.sabotage = s
				if w.run(); w.failure != nil && w.failure.breach == lostCommit {
					t.Logf("seed %d: %s", *firstSeed+i, w.failure.detail)
					return
				}
			}
			t.Errorf("no commit is lost, although %s", s)
		})
	}
}

func TestASeedDecidesItsHistory(t *testing.T) {
	traces := []string{replay(1), replay(2), replay(1)}
	if traces[0] != traces[2] || len(slices.Compact(traces)) != 3 {
		t.Error("the same seed must give the same trace, and another seed another")
	}
}

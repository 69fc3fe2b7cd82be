//go:build e2e

package chaos

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// A tally tells which faults a run has made, and where its time went.
type tally struct {
	faults map[string]*count
	phases map[string]time.Duration
}

type count struct {
	made, missed int
	time         time.Duration // its equal share of each episode that it was in
}

func (t tally) of(name string) *count {
	if t.faults[name] == nil {
		t.faults[name] = &count{}
	}
	return t.faults[name]
}

func (t tally) time(phase string, do func()) {
	began := time.Now()
	do()
	t.phases[phase] += time.Since(began)
}

func (t tally) share(e episode, took time.Duration) {
	for _, s := range e.steps {
		t.of(s.name).time += took / time.Duration(len(e.steps))
	}
}

func (t tally) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Fault\tMade\tMissed\tSeconds each")
	for _, name := range slices.Sorted(maps.Keys(t.faults)) {
		c := t.faults[name]
		fmt.Fprintf(table, "%s\t%d\t%d\t%.1f\n", name, c.made, c.missed, c.time.Seconds()/float64(max(c.made+c.missed, 1)))
	}
	_ = table.Flush()
	for _, phase := range slices.Sorted(maps.Keys(t.phases)) {
		fmt.Fprintf(&out, "Spent %s %s\n", t.phases[phase].Round(time.Second), phase)
	}
	return out.String()
}

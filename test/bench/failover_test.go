//go:build e2e

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	h "github.com/dbwright/dbwright/test/harness"
	"github.com/dbwright/dbwright/test/load"
)

// A subject is a cluster of three members, one on each node.
type subject interface {
	// prepare waits until the cluster is whole and fit for a round. The last round's outage ended at that time.
	prepare(resumed time.Time) round
	// switchOver asks for the primary's role to move.
	switchOver()
	// steps breaks up the gap of the round that has just ended, if the subject can.
	steps(load.Gap) []step
}

type step struct {
	name   string
	length time.Duration
}

// A round says where the client writes and the fault strikes.
type round struct{ uri, primary, node string }

// A fault returns what undoes it.
type fault func(b *testing.B, ns *h.Namespace, s subject, r round) (undo func())

func loseNode(b *testing.B, _ *h.Namespace, _ subject, r round) func() {
	return h.Fault(b, "power-off", r.node)
}

func crashServer(_ *testing.B, ns *h.Namespace, _ subject, r round) func() {
	ns.Shell(r.primary, "kill -KILL $(head -1 $PGDATA/postmaster.pid)")
	return func() {}
}

func switchOver(_ *testing.B, _ *h.Namespace, s subject, _ round) func() {
	s.switchOver()
	return func() {}
}

// BenchmarkFailover measures the longest gap between one client's commits, with the same client and
// the same faults for dbwright and for Patroni. Only one cluster runs at a time.
func BenchmarkFailover(b *testing.B) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "Fault\tSubject\tRounds\tMedian\tWorst\tPatroni's median / this\tMedian steps")

	type contender struct {
		name  string
		start func(*testing.B, *h.Namespace) subject
	}
	patroni := contender{"patroni", startPatroni}
	for _, tc := range []struct {
		name       string
		fault      fault
		contenders []contender
	}{
		{"NodeLost", loseNode, []contender{patroni, {"dbwright", startDbwright(apartFromLeader)}, {"with-leader", startDbwright(besideLeader)}}},
		{"ServerCrash", crashServer, []contender{patroni, {"dbwright", startDbwright(anywhere)}}},
		{"Switchover", switchOver, []contender{patroni, {"dbwright", startDbwright(anywhere)}}},
	} {
		var baseline float64
		for _, c := range tc.contenders {
			b.Run(tc.name+"/"+c.name, func(b *testing.B) {
				ns := h.NewNamespace(b)
				s := c.start(b, ns)
				var seconds []float64
				var steps [][]step
				var gap load.Gap
				for b.Loop() {
					gap = outage(b, ns, s, s.prepare(gap.To), tc.fault)
					seconds, steps = append(seconds, gap.Length().Seconds()), append(steps, s.steps(gap))
					fmt.Printf("%s: %.2f s, no commit lost. %s\n", b.Name(), gap.Length().Seconds(), medianSteps(steps[len(steps)-1:]))
				}
				ns.Kubectl("delete", "og,statefulset", "--all", "--cascade=foreground")

				report(b, seconds, "s")
				var ratio string
				if c.name == patroni.name {
					baseline = median(seconds)
				} else if baseline > 0 {
					b.ReportMetric(baseline/median(seconds), "times-shorter")
					ratio = fmt.Sprintf("%.1f", baseline/median(seconds))
				}
				fmt.Fprintf(table, "%s\t%s\t%d\t%.2f s\t%.2f s\t%s\t%s\n", tc.name, c.name, len(seconds), median(seconds), slices.Max(seconds), ratio, medianSteps(steps))
			})
		}
	}
}

// outage runs one round, and fails if it loses a commit.
func outage(b *testing.B, ns *h.Namespace, s subject, r round, strike fault) load.Gap {
	l := load.Start(r.uri, 1)
	defer l.Stop()
	h.AwaitCommits(b, l)
	// Both subjects work on timers. The fault must not always meet them in the same phase.
	time.Sleep(time.Second + rand.N(time.Second))

	struck := time.Now()
	undo := strike(b, ns, s, r)
	h.Eventually(b, func() error { return reconnected(l, struck) })
	// A second stall, as when the standbys are pointed at the new primary, counts too.
	time.Sleep(time.Second)
	h.AwaitCommits(b, l)
	result := l.Stop()
	h.CheckCommits(b, result, r.uri)
	undo()
	return result.LongestGap()
}

func medianSteps(rounds [][]step) string {
	var texts []string
	for i, first := range rounds[0] {
		var milliseconds []float64
		for _, steps := range rounds {
			milliseconds = append(milliseconds, steps[i].length.Seconds()*1000)
		}
		texts = append(texts, fmt.Sprintf("%s %.0f ms", first.name, median(milliseconds)))
	}
	return strings.Join(texts, ", ")
}

// reconnected returns an error until the client has lost its connection since that time, and commits again.
// A crashed server's sessions go on for a moment, so commits alone do not show that the fault has passed.
func reconnected(l *load.Load, since time.Time) error {
	failed := l.LastFailure()
	if failed.Before(since) {
		return fmt.Errorf("the client has met no fault since %s", since.Format(time.StampMilli))
	}
	return l.CommittedSince(failed)
}

package sim

import (
	"fmt"
	"strings"
	"testing"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// blackout cuts the power of a healthy cluster, and has one disk lie. The nodes return in any order, within half a minute.
func (w *world) blackout(lie func(*world, *member), primary bool) {
	w.await(w.unrecovered)
	liar := w.anyMember()
	if primary {
		liar = w.member(w.resource.record.Primary)
	}
	liar.copy = liar.volume
	for range 20 {
		w.step(poll)
	}
	w.powerCut(nil)
	lie(w, liar)
	for _, m := range w.members {
		m.boots = max(m.boots, w.now+w.upTo(15*timeout))
	}
	w.calm()
	w.await(w.unrecovered)
}

func TestNoCommitIsLostWhenOneDiskLiesAfterAPowerCut(t *testing.T) {
	for name, lie := range map[string]func(*world, *member){"a shorter log": (*world).shorten, "an earlier copy": (*world).revert} {
		for _, spec := range []resource{
			{standbys: 1, durability: v1.DurabilityPreferred}, {standbys: 2, durability: v1.DurabilityRequired}, {standbys: 4, durability: v1.DurabilityRequired},
		} {
			t.Run(fmt.Sprint(name, "/", spec.standbys, " ", spec.durability), func(t *testing.T) {
				for i := range uint64(50) {
					w := newWorld(*firstSeed+i, newTally())
					w.resource, w.tracing = &spec, true
					if w.blackout(lie, i%2 == 0); w.failure == nil && w.events[forfeits] > 0 {
						w.failf(lostCommit, "a choice has left out a member that came back in time")
					}
					if w.failure != nil {
						t.Fatalf("\n%s\nseed %d: %s: %s", strings.Join(w.trace, "\n"), *firstSeed+i, w.failure.breach, w.failure.detail)
					}
				}
			})
		}
	}
}

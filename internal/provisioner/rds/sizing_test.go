package rds

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestNextModification(t *testing.T) {
	small, striped, fast := size{"a", gp3, 100, 3000}, size{"a", gp3, 400, 12000}, size{"a", io1, 100, 1000}
	for _, tc := range []struct {
		name string
		sizing
		wanted size
		want   modification
	}{
		{"small gp3 grows without IOPS", sizing{current: small}, size{"a", "", 200, 0}, modification{size: size{"", gp3, 200, 0}}},
		{"large gp3 grows with them", sizing{current: striped}, size{"a", "", 500, 0}, modification{size: size{"", gp3, 500, 12000}}},
		{"large gp3 keeps its type for more", sizing{current: striped}, size{"a", "", 400, 15000}, modification{size: size{"", gp3, 400, 15000}}},
		{"IOPS on small gp3 mean io1", sizing{current: small}, size{"a", "", 100, 3000}, modification{size: size{"", io1, 100, 3000}}},
		{"io1 to small gp3 drops them", sizing{current: fast}, size{"a", gp3, 100, 0}, modification{size: size{"", gp3, 100, 0}}},
		{"IOPS that were rounded up stay", sizing{current: size{"a", io1, 100, 1100}}, size{"a", "", 100, 1050}, modification{}},
		{"a smaller growth replaces a larger", sizing{current: fast, queued: size{gib: 300}}, size{"a", "", 200, 0}, modification{size: size{"", io1, 200, 1000}}},
		{"removing iops calls io1 off", sizing{current: small, queued: size{storageType: io1, iops: 4000}}, size{"a", "", 100, 0}, modification{size{"", gp3, 100, 0}, true}},
		{"autoscaling's growth stays", sizing{current: small, queued: size{gib: 200}, autoscales: true}, size{"a", "", 100, 0}, modification{}},
	} {
		same(t, tc.name, tc.next(tc.wanted, false), tc.want)
	}
}

// take plays RDS. It rounds increases up, and keeps a queued field until it is asked for another value.
func (s *sizing) take(m modification) {
	round := func(value *int32, present int32) {
		if *value > present {
			*value = max(*value, (present*11+9)/10)
		}
	}
	round(&m.gib, s.current.gib)
	round(&m.iops, s.current.iops)
	if s.queued = m.over(s.queued).without(s.current); m.immediately {
		s.current, s.queued = s.queued.over(s.current), size{}
	}
}

func TestAnyRunOfEditsEndsAtTheLast(t *testing.T) {
	sizes := rapid.Custom(func(t *rapid.T) size {
		return size{
			rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "class"), rapid.SampledFrom([]storageType{io1, io2}).Draw(t, "type"),
			rapid.SampledFrom([]int32{100, 101, 109, 110, 150, 200}).Draw(t, "gib"), rapid.SampledFrom([]int32{1000, 1001, 1100, 3000}).Draw(t, "iops"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		s := sizing{current: sizes.Draw(t, "first"), othersQueued: rapid.Bool().Draw(t, "others"), autoscales: rapid.Bool().Draw(t, "autoscales")}
		first, want := s.current, s.current
		for _, want = range rapid.SliceOfN(sizes, 1, 4).Draw(t, "edits") {
			for requests := 0; s.next(want, false) != (modification{}); requests++ {
				m := s.next(want, false)
				if s.take(m); requests == 2 || s.current != first || m.immediately && s.othersQueued || m.gib != 0 && m.gib < first.gib {
					t.Fatalf("request %d, %+v, repeats, shrinks or does not wait: %+v", requests, m, s)
				}
			}
		}
		s.take(modification{immediately: true}) // the window
		grown := s.current.gib == first.gib && want.gib <= first.gib || meets(s.current.gib, want.gib) || s.autoscales && s.current.gib > want.gib
		if !grown || s.next(want, false) != (modification{}) {
			t.Fatalf("after the window it is %+v, want %+v", s.current, want)
		}
	})
}

func TestSurplusSparesTheWriterAndOthersMembers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		members := make([]resource, rapid.IntRange(1, 6).Draw(t, "members"))
		var ours int
		for i := range members {
			members[i] = resource{
				name: fmt.Sprint(i), writer: i == len(members)-1, owner: rapid.SampledFrom([]owner{"us", "them"}).Draw(t, "owner"),
				status: rapid.SampledFrom([]status{available, "failed"}).Draw(t, "status"),
			}
			if members[i].owner == "us" {
				ours++
			}
		}
		replicas := rapid.IntRange(1, 6).Draw(t, "replicas")
		chosen := surplus(members, "us", replicas)
		if len(chosen) != max(ours-replicas, 0) || slices.ContainsFunc(chosen, func(m resource) bool { return m.writer || m.owner != "us" }) {
			t.Fatalf("it removes %+v", chosen)
		}
		sickStays := slices.ContainsFunc(members, func(m resource) bool {
			return m.owner == "us" && !m.writer && m.status != available && !slices.Contains(chosen, m)
		})
		if sickStays && slices.ContainsFunc(chosen, func(m resource) bool { return m.status == available }) {
			t.Fatalf("it removes a healthy member before a sick one: %+v", chosen)
		}
	})
}

func TestInWindow(t *testing.T) {
	sunday := time.Date(2026, time.March, 1, 1, 5, 0, 0, time.FixedZone("", 3600)) // 00:05 UTC
	for window, want := range map[string]bool{
		"sun:00:05-sun:00:35": true, "Sat:23:45-Sun:00:15": true,
		"sat:23:35-sun:00:05": false, "sun:01:00-sun:01:30": false, "mon:00:00-mon:00:30": false, "": false,
	} {
		same(t, window, inWindow(window, sunday), want)
	}
}

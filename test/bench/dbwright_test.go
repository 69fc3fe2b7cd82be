//go:build e2e

package bench

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	h "github.com/dbwright/dbwright/test/harness"
)

// A placement says whether the primary may be on a node, given the leading controller's.
type placement func(node, leader string) bool

func anywhere(_, _ string) bool                { return true }
func besideLeader(node, leader string) bool    { return node == leader }
func apartFromLeader(node, leader string) bool { return node != leader }

// dbwright is the example, on default settings. Its client uses the primary's Service.
type dbwright struct {
	b     *testing.B
	ns    *h.Namespace
	fits  placement
	epoch int64 // in which the latest round began
}

func startDbwright(fits placement) func(*testing.B, *h.Namespace) subject {
	return func(b *testing.B, ns *h.Namespace) subject {
		ns.AwaitControllers()
		ns.Start()
		return &dbwright{b: b, ns: ns, fits: fits}
	}
}

func (d *dbwright) prepare(moved time.Time) round {
	ns := d.ns
	for {
		status := ns.AwaitWholeAfter(d.epoch)
		ns.AwaitControllers()
		_, leader := ns.Leader()
		primary, node := ns.Primary()
		if d.fits(node, leader) {
			time.Sleep(time.Until(moved.Add(h.Calm)))
			d.epoch = ns.AwaitWhole().Replication.Epoch
			return round{uri: ns.URI(h.Primary), primary: primary, node: node}
		}
		standbys := status.Replication.Guaranteed.Standbys
		target := slices.IndexFunc(standbys, func(pod string) bool { return d.fits(ns.Node(pod), leader) })
		if target < 0 {
			d.b.Fatalf("no member is on a fitting node; the leader is on %s", leader)
		}
		d.epoch = status.Replication.Epoch
		ns.Ask("switchover", standbys[target])
		ns.AwaitField("og/demo", "{.status.primary}", standbys[target])
		moved = time.Now()
	}
}

func (d *dbwright) switchOver() { d.ns.Ask("switchover", "") }

// account returns the latest event about an election.
func (d *dbwright) account() string {
	events, err := d.ns.Kube.CoreV1().Events(d.ns.Name).List(d.b.Context(), metav1.ListOptions{})
	h.Check(d.b, err)
	var latest corev1.Event
	for _, event := range events.Items {
		if (event.Reason == "FailedOver" || event.Reason == "SwitchedOver") && event.LastTimestamp.After(latest.LastTimestamp.Time) {
			latest = event
		}
	}
	return latest.Message
}

//go:build e2e

package harness

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Volatile is the change to the spec that gives each member a Disk, which loses in a power-off what was not flushed.
const Volatile = "storageClassName: volatile"

// Nodes are those of the local cluster.
var Nodes = []string{"node-1", "node-2", "node-3"}

// verb runs one of the local cluster's verbs.
func verb(t testing.TB, args ...string) {
	t.Helper()
	Run(t, Repo("hack/cluster"), args...)
}

// PowerOffAll cuts the power of every node at once. It returns what powers on the nodes given, in that order, or with
// none given all. The test's end does the latter.
func PowerOffAll(t testing.TB) (powerOn func(nodes ...string)) {
	t.Helper()
	atOnce := func(name string) {
		var all errgroup.Group
		for _, node := range Nodes {
			all.Go(func() error {
				_, err := run("", Repo("hack/cluster"), name, node)
				return err
			})
		}
		Check(t, all.Wait())
	}
	allOn := sync.OnceFunc(func() { atOnce("power-on") })
	t.Cleanup(allOn)
	atOnce("power-off")
	return func(nodes ...string) {
		if len(nodes) == 0 {
			allOn()
		}
		for _, node := range nodes {
			verb(t, "power-on", node)
		}
	}
}

// A Disk is a member's volume in a Volatile cluster. Change its files only while no pod uses it: with its node off, in
// hibernation, or after Unmount.
type Disk struct {
	ns       *Namespace
	pod, dir string
}

// Disk returns a member's.
func (ns *Namespace) Disk(pod string) Disk {
	ns.t.Helper()
	return Disk{ns, pod, ns.Volume(pod, "")}
}

// Name returns that of its PersistentVolume.
func (d Disk) Name() string { return filepath.Base(d.dir) }

// Save keeps a copy of it as it is at one instant, in place of any earlier one. Its I/O waits meanwhile.
func (d Disk) Save() {
	d.ns.t.Helper()
	verb(d.ns.t, "save-disk", d.Name())
}

// Restore puts that copy back.
func (d Disk) Restore() {
	d.ns.t.Helper()
	verb(d.ns.t, "restore-disk", d.Name())
}

// Unmount deletes the member's pod and waits until it has gone. It returns what lets the next one start.
func (d Disk) Unmount() (release func()) {
	ns := d.ns
	ns.t.Helper()
	release = sync.OnceFunc(func() { verb(ns.t, "release-disk", d.Name()) })
	ns.t.Cleanup(release)
	verb(ns.t, "hold-disk", d.Name())
	uid := ns.Field("pod/"+d.pod, "{.metadata.uid}")
	Check(ns.t, ns.Kube.CoreV1().Pods(ns.Name).Delete(ns.t.Context(), d.pod, metav1.DeleteOptions{}))
	Eventually(ns.t, func() error {
		if ns.Field("pod/"+d.pod, "{.metadata.uid}") == uid {
			return fmt.Errorf("%s has not stopped", d.pod)
		}
		return nil
	})
	return release
}

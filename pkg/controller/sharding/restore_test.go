package sharding

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

// The names of the shards do not tell which column the rows went by.
func TestARestoredNodeKeepsTheLayoutOfItsRows(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start()
		f.change(func(w *fakeWorld) {
			w.created = map[string][]string{"ds_b": {"orders_0", "orders_2"}, "ds_a": {"orders_1", "orders_3"}}
		})
		f.declare("tables: [{name: orders, shardingColumn: owner, shardCount: 4, storageNodes: [b, a]}]")
		f.expect("False LayoutRefused")
		f.Stop()
		f.Export(namespace, corev1.SchemeGroupVersion.WithKind("ConfigMap"), v1alpha1.ComputeNodeKind)()
		f.world.proxies["one"] = fakeProxy{}
		f.Restart()
		f.crash()
		f.expectHeld("one", sharded)
		f.expect("False LayoutRefused")
		f.declare(orders)
		f.expect("True")
		f.ExpectQuiet()
	})
}

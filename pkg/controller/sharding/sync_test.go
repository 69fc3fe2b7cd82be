package sharding

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/internal/provisioner"
	"github.com/dbwright/dbwright/internal/sqlclient/distsql"
)

const (
	orders  = "tables: [{name: orders, shardingColumn: id, shardCount: 4, storageNodes: [b, a]}]"
	sharded = "ds_a ds_b orders:4 [ds_b ds_a]"
)

// start brings up one pod with the table orders.
func (f *fixture) start() {
	f.addNodes("a", "b")
	f.declare(orders)
	f.addPod("one", fakeProxy{})
	f.expectHeld("one", sharded)
	f.expect("True")
}

func TestAnnotationsRegisterOnEveryPod(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.addNodes("a")
		f.addPod("one", fakeProxy{})
		f.addPod("two", fakeProxy{})
		f.expect("absent")
		f.editNode("status: {conditions: null}")
		f.annotate(true)
		f.expect("False Waiting: shop: StorageNode a is not Ready")
		f.editNode("status: {conditions: [{type: Ready, status: 'True'}]}")
		f.expectHeld("two", "ds_a")
		f.expectUnits("a:")
		f.ExpectEvents("Normal LogicDatabaseCreated", "Normal StorageUnitRegistered Registered ds_a in shop on pod two")
		f.ExpectQuiet()
		f.Equal("the alterations", f.world.alters, 0)

		f.editNode("status: {conditions: null}") // A standby's trouble is no reason to do without the node.
		f.change(func(w *fakeWorld) { clear(w.proxies["two"]["shop"].units); w.passwords["a"] = "" })
		f.expectUnits("a:RegisterStorageUnitFailed")
		f.change(func(w *fakeWorld) { w.passwords["a"] = "first" })
		f.expectHeld("two", "ds_a")
		f.expectUnits("a:")

		f.change(func(w *fakeWorld) {
			w.proxies["two"]["shop"].tables["own"] = distsql.Table{Name: "own", Units: []string{"ds_a"}}
		})
		f.annotate(false)
		f.expect("False StorageUnitInUse: shop: pod two: ds_a stays while a rule uses it: the sharding rule own")
		f.expectHeld("two", "ds_a own:0 [ds_a]")
		f.expectUnits("a:StorageUnitInUse")
		f.change(func(w *fakeWorld) { clear(w.proxies["two"]["shop"].tables) })
		f.expectHeld("two", "")
		f.expect("absent")
		f.ExpectEvents("Normal StorageUnitUnRegistered")
	})
}

func TestAPodServesOnlyWithItsRules(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.addNodes("a")
		f.declare(orders)
		f.addPod("one", fakeProxy{})
		f.expect("False Waiting: shop.orders: it waits for its storage nodes; shop: StorageNode b does not exist")
		f.Equal("the gate", f.open("one"), false)
		f.addNodes("b")
		f.expectHeld("one", sharded)
		f.Equal("the gate", f.open("one"), true)
		f.ExpectQuiet()

		f.addPod("two", fakeProxy{})
		f.change(func(w *fakeWorld) { w.passwords["b"] = "" })
		f.crash()
		f.Equal("the gates", []bool{f.open("one"), f.open("two")}, []bool{false, true})
		f.expect("False RegisterStorageUnitFailed: shop: pod one: registering ds_b: cannot connect")
		f.expectUnits("a:", "b:") // Every ready pod has both.

		// Neither a table that waits, nor a node that has never worked, keeps a pod from serving the rest.
		f.addNodes("c")
		f.setPassword("first", provisioner.MySQL, "c")
		f.declare(orders[:len(orders)-1] + ", {name: later, shardingColumn: id, storageNodes: [c, typo]}]")
		f.change(func(w *fakeWorld) { w.passwords["b"] = "first" })
		f.Equal("the gate", f.open("one"), true)
		f.expect("ds_c: the proxy has no JDBC driver for mysql; set spec.storageNodeConnector")
	})
}

func TestOnlyTheFirstClientsWaitForEveryTable(t *testing.T) {
	scenario(t, func(f *fixture) {
		waiting := orders[:len(orders)-1] + ", {name: items, shardingColumn: id, storageNodes: [typo]}]"
		f.addNodes("a", "b")
		f.edit("{databases: [{name: shop}, {name: Shop}]}")
		f.addPod("one", fakeProxy{})
		f.Equal("the gate under an invalid spec", f.open("one"), false)
		f.declare(waiting)
		f.Equal("the gate while a table waits", f.open("one"), false)
		f.declare("")
		f.declare(waiting)
		f.crash()
		f.Equal("the gate once clients have been served", f.open("one"), true)
	})
}

func TestRowsAreFoundWhateverIsRenamedOrReplaced(t *testing.T) {
	shards := map[string][]string{"ds_b": {"orders_0", "orders_2"}, "ds_a": {"orders_1", "orders_3"}}
	const byOwner = "tables: [{name: orders, shardingColumn: owner, shardCount: 4, storageNodes: [b, a]}]"
	scenario(t, func(f *fixture) {
		f.start()
		f.change(func(w *fakeWorld) { w.created = shards })
		f.edit("{databases: [{name: store, " + byOwner + "}]}")
		f.expect("False LayoutRefused: store.orders")
	})
	scenario(t, func(f *fixture) { // A client creates the table just after the survey has found none.
		f.start()
		f.BeforeWrite("update computenodes/demo/status", func() { f.world.created = shards })
		f.declare(byOwner)
		f.expect("False LayoutRefused: shop.orders")
	})
	scenario(t, func(f *fixture) {
		f.start()
		f.suffix = "-new"
		f.setPassword("first", provisioner.PostgreSQL, "a")
		f.crash()
		f.expect("leads to another database than the tables are in")
		f.Equal("the gate", f.open("one"), false)
	})
}

func TestPasswordsReachEveryUnit(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start()
		f.declare(orders + ", readWriteSplitting: {storageNodes: [a]}")
		f.Stop()
		f.setPassword("second", provisioner.PostgreSQL, "a", "b")
		f.Restart()
		f.settle()
		f.expect("True")
		f.ExpectQuiet()
		f.change(func(w *fakeWorld) {
			f.Equal("the alterations", w.alters, 1)
			for name, unit := range w.proxies["one"]["shop"].units {
				f.Equal(name, unit.Password, "second")
			}
		})
	})
}

func TestReadsFollowTheStandbys(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start()
		f.declare(orders + ", readWriteSplitting: {storageNodes: [a]}")
		f.expectHeld("one", "dbwright_ro_a ds_a ds_b orders:4 [ds_b dbwright_rw_a] reads:dbwright_ro_a")
		f.editNode("status: {cluster: null}")
		f.expectHeld("one", "ds_a ds_b orders:4 [ds_b dbwright_rw_a] reads:ds_a")
		f.declare(orders + ", readWriteSplitting: {storageNodes: [b]}")
		f.edit("{databases: [{name: shop}, {name: Shop}]}")
		f.crash()
		f.expect("False InvalidSpec")
		f.expectHeld("one", "dbwright_ro_b ds_a ds_b orders:4 [dbwright_rw_b ds_a] reads:dbwright_ro_b")
		f.declare(orders)
		f.expectHeld("one", sharded)
	})
}

func TestEditsThatWouldMisrouteAreRefused(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start()
		table := func(fields string) string { return "tables: [{name: Orders, " + fields + "}]" }
		f.declare(table("shardingColumn: id, storageNodes: [a, b]"))
		f.expectHeld("one", "ds_a ds_b orders:2 [ds_a ds_b]") // It has not been created yet.
		f.declare(orders)
		f.change(func(w *fakeWorld) {
			w.created = map[string][]string{"ds_b": {"orders_0", "orders_2"}, "ds_a": {"orders_1", "orders_3"}}
		})

		f.declare(table("shardingColumn: id, shardCount: 4, storageNodes: [a]"))
		f.crash()
		f.expect("False LayoutRefused: shop.orders: storageNodes would go from [b a] to [a]")
		f.expectHeld("one", sharded)
		f.Equal("the gate", f.open("one"), true)

		f.declare("")
		f.expectHeld("one", "")
		f.declare(table("shardingColumn: owner, shardCount: 4, storageNodes: [b, a]"))
		f.expect("False LayoutRefused: shop.orders: its shards may be left from an earlier layout, and shardingColumn would go from id to owner")
		f.declare(orders)
		f.expect("True")

		f.change(func(w *fakeWorld) {
			w.proxies["one"]["shop"].tables["orders"] = distsql.Table{Name: "orders", Shards: 1}
		})
		f.expectHeld("one", sharded)
	})
}

func TestADeletedNodeWaitsForItsTables(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start()
		f.editNode("metadata: {finalizers: [x/y]}")
		kubetest.Must(0, f.api.StorageNodes(namespace).Delete(f.T.Context(), "a", metav1.DeleteOptions{}))
		f.crash()
		f.expectHeld("one", sharded)
		f.expect("StorageNode a is deleted, but the sharding rule of orders uses it")
		f.declare("readWriteSplitting: {storageNodes: [a]}")
		f.expectUnits()
	})
}

func TestARegistryKeepsAUnitUntilAPodRemovesIt(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.edit("{bootstrap: {serverConfig: {mode: {type: cluster}}}}")
		f.addNodes("a")
		f.annotate(true)
		registry := fakeProxy{}
		f.addPod("one", registry)
		f.addPod("two", registry)
		for _, pod := range []string{"one", "two"} {
			kubetest.Must(0, f.User.Kube.CoreV1().Pods(namespace).Delete(f.T.Context(), pod, metav1.DeleteOptions{}))
		}
		f.settle()
		f.annotate(false)
		f.expectUnits("a:RegisterWaiting")
		f.addPod("three", registry)
		f.expectHeld("three", "")
		f.expectUnits()
		f.Equal("the alterations", f.world.alters, 0)
	})
}

func TestAnyFailedWriteConverges(t *testing.T) {
	for n, reached := 1, true; reached; n++ {
		for _, landed := range []bool{false, true} {
			scenario(t, func(f *fixture) {
				f.FailWrite(n, landed)
				f.start()
				f.Equal(fmt.Sprint("the gate after write ", n), f.open("one"), true)
				f.edit("{databases: null}")
				f.expectHeld("one", "")
				reached = len(f.Writes()) >= n
			})
		}
	}
}

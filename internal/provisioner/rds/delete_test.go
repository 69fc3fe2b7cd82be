//go:build e2e

package rds

import (
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

// Other RDS controllers have let a resource go while RDS was still deleting, and then stuck on its successor.
func TestADatabaseExistsUntilRDSSaysOtherwise(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		w := running(t, k)
		w.until(w.delete, func(provisioner.State) bool { return w.Get("orders").Status == "deleting" })
		w.Hold("orders", "deleting")
		w.writes()
		same(t, "it exists", w.must(w.delete()).Exists, true)

		w.newNode(provisioner.Node{Namespace: node.Namespace, Name: node.Name, UID: "the next"})
		w.wantRefusal(w.sync, provisioner.ErrPredecessor, "orders")
		w.wantWrites()
		w.Hold("orders", "")
		w.Settle()
		same(t, "what is left", w.Names(), nil)
		w.settle()
	})
}

// Others have given up on a cluster once RDS refused to delete it for its members.
func TestMembersGoFirstAndTheClusterIsRetried(t *testing.T) {
	w := running(t, aurora)
	w.SetPolls(4)
	refusals := 2
	w.Inject(func(c standin.Call) *standin.Fault {
		if c.Action != "DeleteDBCluster" || refusals == 0 {
			return nil
		}
		refusals--
		return &standin.Fault{Code: "InvalidDBClusterStateFault", Message: "It still contains instances."}
	})
	w.destroy()
	w.wantWrites("DeleteDBInstance orders-instance-1", "DeleteDBInstance orders-instance-2",
		"DeleteDBCluster orders", "DeleteDBCluster orders", "DeleteDBCluster orders")
	same(t, "what is left", append(w.Names(), w.Snapshots()...), nil)
}

// Others have destroyed the backups with no snapshot, or named the snapshot in deleting a member, which RDS refuses.
func TestEachNodeLeavesItsOwnFinalSnapshot(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		w := newWorld(t, k)
		for i, uid := range []string{"first", "second"} {
			w.newNode(provisioner.Node{Namespace: node.Namespace, Name: node.Name, UID: uid})
			w.settle()
			w.writes()
			w.request.FinalSnapshot = true
			w.destroy()
			calls := w.writes()
			for _, member := range calls[:len(calls)-1] {
				w.wantParams(member, "FinalDBSnapshotIdentifier", "")
			}
			w.wantParams(calls[len(calls)-1], "SkipFinalSnapshot", "false", "DeleteAutomatedBackups", "false")
			same(t, "the snapshots", len(w.Snapshots()), i+1)
		}
	})
}

func TestWhatStopsADeletion(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		w := running(t, k)
		whole := w.Names()
		refused := func(parts ...string) {
			t.Helper()
			state, err := w.delete()
			wantError(t, err, parts...)
			w.Settle()
			same(t, "it exists", state.Exists, true)
			same(t, "what is left", w.Names(), whole)
		}
		w.byHand("DeletionProtection", "true")
		refused("deletion protection")
		w.byHand("DeletionProtection", "false")

		w.request.FinalSnapshot = true
		for _, status := range []string{"stopped", "failed", "incompatible-network"} {
			w.Hold("orders", status)
			refused(status, "no final snapshot")
		}
		w.Hold("orders", "")

		w.request.SnapshotName = "no--good"
		refused("final-snapshot-identifier", "no--good")
		if k.isCluster() {
			w.Do("CreateDBClusterSnapshot", "DBClusterIdentifier", "orders", "DBClusterSnapshotIdentifier", "taken")
		} else {
			w.Do("CreateDBSnapshot", "DBInstanceIdentifier", "orders", "DBSnapshotIdentifier", "taken")
		}
		w.request.SnapshotName = "taken"
		refused("a snapshot named taken exists")

		w.request.SnapshotName = "free"
		w.destroy()
		same(t, "the snapshots", w.Snapshots(), []string{"free", "taken"})
	})
}

func TestDeletingWhatIsBrokenOrHalfMade(t *testing.T) {
	w := running(t, loneInstance)
	w.Hold("orders", "failed")
	w.destroy()
	w.wantParams(w.wantWrites("DeleteDBInstance orders")[0], "SkipFinalSnapshot", "true", "DeleteAutomatedBackups", "true")

	w.newNode(node)
	w.must(w.sync())
	w.Hold("orders", "creating")
	w.request.FinalSnapshot = true
	same(t, "the reasons for waiting", len(w.must(w.delete()).Pending), 1)
	w.Hold("orders", "")
	w.destroy()
	same(t, "the snapshots", len(w.Snapshots()), 1)
}

//go:build e2e

package rds

import (
	"slices"
	"strings"
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

func forEachSizedKind(t *testing.T, test func(*testing.T, *world)) {
	for _, name := range []string{"instance", "multi-az"} {
		t.Run(name, func(t *testing.T) { test(t, running(t, kinds[name], "iops=1000")) })
	}
}

func (w *world) wantSize(class string, gib, iops int) {
	w.t.Helper()
	db := w.Get("orders")
	same(w.t, "the size", []any{db.Class, db.GiB, db.IOPS}, []any{class, gib, iops})
}

func TestAChangeWaitsForTheWindow(t *testing.T) {
	forEachSizedKind(t, func(t *testing.T, w *world) {
		w.edit("instanceClass=db.m6gd.xlarge", "allocatedStorage=200", "iops=3000")
		same(t, "what is pending", w.poll().Pending, []string{
			"orders: instanceClass from db.m6gd.large to db.m6gd.xlarge", "orders: allocatedStorage from 100 to 200", "orders: iops from 1000 to 3000",
		})
		w.wantParams(w.wantWrites(w.call("Modify"))[0], "ApplyImmediately", "false")
		w.wantSize("db.m6gd.large", 100, 1000)

		w.SetWindow(true)
		w.settle()
		w.wantWrites()
		w.wantSize("db.m6gd.xlarge", 200, 3000)
		same(t, "the ledger", len(w.account.sent.last), 0)
	})
}

func TestOptingInBringsAChangeForwardOnce(t *testing.T) {
	forEachSizedKind(t, func(_ *testing.T, w *world) {
		w.edit("instanceClass=db.m6gd.xlarge")
		w.poll()
		w.settings.ApplyImmediately = true
		w.settle()
		w.wantParams(w.wantWrites(w.call("Modify"), w.call("Modify"))[1], "ApplyImmediately", "true")
		w.wantSize("db.m6gd.xlarge", 100, 1000)
	})
}

func TestRevertingOneEditCallsOffOnlyThatChange(t *testing.T) {
	forEachSizedKind(t, func(t *testing.T, w *world) {
		w.edit("instanceClass=db.m6gd.xlarge", "allocatedStorage=200")
		w.poll()
		w.edit("instanceClass=db.m6gd.large")
		same(t, "what is pending", w.poll().Pending, []string{"orders: allocatedStorage from 100 to 200"})
		w.Settle()
		w.wantSize("db.m6gd.large", 100, 1000)
		w.SetWindow(true)
		w.settle()
		w.wantSize("db.m6gd.large", 200, 1000)
		w.wantWrites(slices.Repeat([]string{w.call("Modify")}, 3)...)
	})
}

func TestNothingBringsTheOwnersUpgradeForward(t *testing.T) {
	forEachSizedKind(t, func(t *testing.T, w *world) {
		before := w.Get("orders").EngineVersion
		w.byHand("EngineVersion", "99.1")
		w.edit("instanceClass=db.m6gd.xlarge")
		w.poll()
		w.edit("instanceClass=db.m6gd.large")
		w.settings.Login.Password = "second0password"
		w.settle()
		w.Settle()
		same(t, "the version", w.Get("orders").EngineVersion, before)
		w.writes()

		w.SetWindow(true)
		w.Settle()
		w.poll()
		w.wantWrites()
		w.wantSize("db.m6gd.large", 100, 1000)
		same(t, "the version after the window", w.Get("orders").EngineVersion, "99.1")
	})
}

func TestStorageNeverShrinks(t *testing.T) {
	w := running(t, loneInstance)
	w.settings.ApplyImmediately = true
	w.edit("allocatedStorage=101")
	w.settle()
	w.wantParams(w.wantWrites("ModifyDBInstance orders")[0], "StorageType", "gp3", "Iops", "")
	same(t, "the storage, rounded up", w.Get("orders").GiB, 110)

	w.byHand("MaxAllocatedStorage", "1000", "AllocatedStorage", "300") // as autoscaling does
	w.edit("allocatedStorage=20")
	w.poll()
	w.SetWindow(true)
	w.settle()
	w.wantWrites()
	same(t, "the storage", w.Get("orders").GiB, 300)
}

func TestAChangeWaitsWhileTheDatabaseIsBusy(t *testing.T) {
	w := running(t, loneInstance)
	w.edit("allocatedStorage=200")
	for _, status := range []string{"backing-up", "storage-optimization", "stopped"} {
		w.Hold("orders", status)
		same(t, "what is pending while "+status, w.poll().Pending, []string{"orders: allocatedStorage from 100 to 200"})
	}
	w.wantWrites()
	w.Hold("orders", "storage-full")
	w.poll()
	w.wantWrites("ModifyDBInstance orders")
}

func TestPassword(t *testing.T) {
	const second = `se\cond'pass&word`
	forEachKind(t, func(t *testing.T, k kind) {
		w := running(t, k)
		w.settings.Login.Password = second
		w.Hold("orders", "backing-up")
		same(t, "the password while it is busy", w.poll().Login.Password, password)

		w.Hold("orders", "")
		w.Inject(func(c standin.Call) *standin.Fault {
			if !c.Writes() {
				return nil
			}
			return &standin.Fault{Code: "InvalidParameterValue", Message: c.Params.Get("MasterUserPassword") + " will not do"}
		})
		state, err := w.sync()
		wantError(t, err, "*** will not do")
		same(t, "the password after a refusal", state.Login.Password, password)
		same(t, "it is ready", ready(state), true)
		w.writes()

		w.Inject(nil)
		same(t, "the password", w.settle().Login.Password, second)
		same(t, "the password in RDS", w.Get("orders").Password, second)
		w.wantParams(w.wantWrites(w.call("Modify"))[0], "ApplyImmediately", "")
	})
}

func TestReplicas(t *testing.T) {
	w := running(t, aurora)
	w.settings.Replicas = 4
	if pending := w.poll().Pending; len(pending) != 1 || !strings.HasPrefix(pending[0], "orders: replicas from 2 to 4, in the maintenance window") {
		t.Errorf("what is pending is %q", pending)
	}
	w.wantWrites()
	w.SetWindow(true)
	same(t, "the instances", len(w.settle().Instances), 4)
	w.wantWrites("CreateDBInstance orders-instance-4", "CreateDBInstance orders-instance-3")

	w.SetWindow(false)
	w.Promote("orders-instance-4")
	w.settings.Replicas = 1
	w.poll()
	w.wantWrites()
	w.settings.ApplyImmediately = true
	state := w.until(w.sync, func(s provisioner.State) bool {
		same(t, "it is ready", ready(s), true)
		return settled(s)
	})
	w.wantWrites("DeleteDBInstance orders-instance-3", "DeleteDBInstance orders-instance-2", "DeleteDBInstance orders-instance-1")
	same(t, "the reader", state.Reader, provisioner.Endpoint{})
}

func TestAMemberAvoidsANameThatIsTaken(t *testing.T) {
	w := newWorld(t, aurora)
	w.Do("CreateDBInstance", "DBInstanceIdentifier", "orders-instance-1", "Engine", "mysql", "DBInstanceClass", "db.t3.micro", "MasterUserPassword", password)
	state := w.settle()
	same(t, "the members", []string{state.Instances[0].Name, state.Instances[1].Name}, []string{"orders-instance-2", "orders-instance-3"})
	w.destroy()
	same(t, "what is left", w.Names(), []string{"orders-instance-1"})
}

func TestMembersChangeClassOneByOne(t *testing.T) {
	w := running(t, aurora)
	w.Promote("orders-instance-1")
	w.settings.ApplyImmediately = true
	w.edit("instanceClass=db.r6g.xlarge")
	w.until(w.sync, func(s provisioner.State) bool {
		if s.Instances[0].Status == "modifying" && s.Instances[1].Status == "modifying" {
			t.Error("both members are being modified")
		}
		return settled(s)
	})
	w.wantWrites("ModifyDBInstance orders-instance-2", "ModifyDBInstance orders-instance-1")

	w.settings.ApplyImmediately = false
	w.edit("instanceClass=db.r6g.2xlarge")
	same(t, "the pending changes", len(w.poll().Pending), 2)
	w.wantWrites("ModifyDBInstance orders-instance-2", "ModifyDBInstance orders-instance-1")
	same(t, "the writer's class before the window", w.Get("orders-instance-1").Class, "db.r6g.xlarge")
}

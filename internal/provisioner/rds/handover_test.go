//go:build e2e

package rds

import (
	"errors"
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

func TestHandOver(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		w := newWorld(t, k)
		w.plant()
		for _, value := range []string{"", "other/shop/orders", "test/shop/orders-2", "test/shop-2/orders"} {
			if value != "" {
				w.Tag("orders", ownerTag, value)
			}
			w.wantRefusal(w.sync, provisioner.ErrNotOurs, "dbwright.io/storage-node", ourTag)
			w.wantRefusal(w.delete, provisioner.ErrNotOurs)
		}

		w.Tag("orders", ownerTag, ourTag)
		w.settings.Login.Password, w.request.Password = "", ""
		state := w.settle()
		same(t, "the login", state.Login, provisioner.Login{Username: "root"})
		same(t, "the database", state.Database, "postgres")
		w.wantWrites()
	})
}

func TestMembersOfOthersAreLeftAlone(t *testing.T) {
	w := newWorld(t, aurora)
	w.plant()
	w.Tag("orders", ownerTag, ourTag)
	w.settings.ApplyImmediately, w.settings.Replicas = true, 1
	for _, instance := range w.settle().Instances {
		same(t, "the endpoint of "+instance.Name, instance.Endpoint, provisioner.Endpoint{})
	}

	w.edit("instanceClass=db.r6g.xlarge")
	w.Tag("theirs-1", ownerTag, ourTag)
	for _, step := range []func() (provisioner.State, error){w.delete, w.sync} {
		state, err := step()
		wantError(t, err, "theirs-0 is not this node's", ourTag)
		if !state.Exists || errors.Is(err, provisioner.ErrNotOurs) {
			t.Errorf("the cluster is disowned: %v", err)
		}
	}
	w.wantWrites("ModifyDBInstance theirs-1")

	w.Tag("theirs-0", ownerTag, ourTag)
	w.destroy()
	same(t, "what is left", w.Names(), nil)
}

func TestAnotherKindOfDatabaseIsNotOurs(t *testing.T) {
	w := running(t, aurora)
	for k, edit := range map[kind]string{multiAZ: "@cluster-identifier=orders", loneInstance: "@instance-identifier=orders-instance-1"} {
		w.kind, w.settings = k, settingsFor(k, edit)
		w.newNode(node)
		w.wantRefusal(w.sync, provisioner.ErrNotOurs, "makes no such database")
		w.wantRefusal(w.delete, provisioner.ErrNotOurs)
	}
	w.wantWrites()
}

func TestLosingTheRaceForAnIdentifier(t *testing.T) {
	w := newWorld(t, loneInstance)
	w.plant()
	stale := true
	w.Inject(func(standin.Call) *standin.Fault {
		if !stale {
			return nil
		}
		stale = false
		return &standin.Fault{Code: "DBInstanceNotFound"}
	})
	w.wantRefusal(w.sync, provisioner.ErrNotOurs)
	w.wantWrites("CreateDBInstance orders")
}

func TestTheRecordedIdentityOutranksTheSettings(t *testing.T) {
	w := running(t, loneInstance)
	w.edit("@instance-identifier=renamed")
	w.settings.Database, w.settings.Login.Username = "renamed", "renamed"
	state := w.poll()
	same(t, "the names", []string{state.Instances[0].Name, state.Database, state.Login.Username}, []string{"orders", "app", "dbwright"})
	w.wantWrites()
}

//go:build e2e

package rds

import (
	"errors"
	"log"
	"slices"
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

const ourTag = "test/shop/orders"

var moto *standin.Moto

func TestMain(m *testing.M) {
	var err error
	if moto, err = standin.StartMoto(); err != nil {
		log.Fatal(err)
	}
	defer moto.Stop()
	m.Run()
}

// world is an AWS account, and one node that is driven as the controller drives it.
type world struct {
	*standin.Front
	service
	t        *testing.T
	settings provisioner.Settings
	request  provisioner.Request
	seen     int
}

func newWorld(t *testing.T, k kind, edits ...string) *world {
	t.Helper()
	w := &world{Front: moto.Front(t, "127.0.0.1:0"), t: t, settings: settingsFor(k, edits...)}
	w.kind = k
	isolate(t, w.URL)
	w.restart()
	w.newNode(node)
	t.Cleanup(func() { checkPolicy(t, w.Calls()) })
	return w
}

// running returns a world whose database is ready.
func running(t *testing.T, k kind, edits ...string) *world {
	t.Helper()
	w := newWorld(t, k, edits...)
	w.settle()
	w.writes()
	return w
}

func forEachKind(t *testing.T, test func(*testing.T, kind)) {
	for name, k := range kinds {
		t.Run(name, func(t *testing.T) { test(t, k) })
	}
}

// restart loses all that the controller has in memory.
func (w *world) restart() {
	w.account = testAccount(Options{Region: standin.Region, AccessKeyID: "test", SecretAccessKey: "test"})
}

func (w *world) newNode(n provisioner.Node) {
	w.t.Helper()
	plan, err := w.Plan(n, w.settings)
	if err != nil {
		w.t.Fatal(err)
	}
	w.request = provisioner.Request{Node: n, Identity: plan.Identity, Settings: &w.settings, Password: w.settings.Login.Password, MayCreate: true}
}

func (w *world) edit(edits ...string) { w.settings = edited(w.settings, edits...) }

func (w *world) sync() (provisioner.State, error) {
	state, err := w.Sync(w.t.Context(), w.request)
	if state.Exists {
		w.request.MayCreate, w.request.Password = false, state.Login.Password
	}
	return state, err
}

func (w *world) delete() (provisioner.State, error) {
	request := w.request
	request.Settings = nil
	return w.Delete(w.t.Context(), request)
}

func (w *world) must(state provisioner.State, err error) provisioner.State {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
	return state
}

// poll syncs a few times, for a test of what does not happen.
func (w *world) poll() (state provisioner.State) {
	w.t.Helper()
	for range 3 {
		state = w.must(w.sync())
	}
	return state
}

func (w *world) until(step func() (provisioner.State, error), done func(provisioner.State) bool) (state provisioner.State) {
	w.t.Helper()
	for range 30 {
		if state = w.must(step()); done(state) {
			return state
		}
	}
	w.t.Fatalf("it does not converge: %+v", state)
	return state
}

func (w *world) settle() provisioner.State { w.t.Helper(); return w.until(w.sync, settled) }

func (w *world) destroy() { w.t.Helper(); w.until(w.delete, gone) }

func ready(s provisioner.State) bool {
	return len(s.Instances) > 0 && (s.Cluster == nil || s.Cluster.Available) &&
		!slices.ContainsFunc(s.Instances, func(i provisioner.Instance) bool { return !i.Available })
}

func settled(s provisioner.State) bool { return ready(s) && len(s.Pending) == 0 }

func gone(s provisioner.State) bool { return !s.Exists }

// writes returns the calls for a change since it was last asked.
func (w *world) writes() []standin.Call {
	calls := w.Calls()
	fresh := calls[w.seen:]
	w.seen = len(calls)
	return slices.DeleteFunc(fresh, func(c standin.Call) bool { return !c.Writes() })
}

func (w *world) wantWrites(want ...string) []standin.Call {
	w.t.Helper()
	calls := w.writes()
	var got []string
	for _, call := range calls {
		got = append(got, call.String())
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the writes are %q, want %q", got, want)
	}
	return calls
}

// wantParams takes names and values in turn, with "" for what must be left out.
func (w *world) wantParams(call standin.Call, pairs ...string) {
	w.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		same(w.t, call.String()+" "+pair[0], call.Params.Get(pair[0]), pair[1])
	}
}

// call names a call about the database itself, such as "ModifyDBCluster orders".
func (w *world) call(verb string) string {
	if w.kind.isCluster() {
		return verb + "DBCluster orders"
	}
	return verb + "DBInstance orders"
}

// byHand changes the database as its AWS owner would.
func (w *world) byHand(pairs ...string) {
	w.t.Helper()
	if w.kind.isCluster() {
		w.Do("ModifyDBCluster", append(pairs, "DBClusterIdentifier", "orders")...)
	} else {
		w.Do("ModifyDBInstance", append(pairs, "DBInstanceIdentifier", "orders")...)
	}
}

// plant makes the database as another operator would: without a tag, and with its own login.
func (w *world) plant() {
	w.t.Helper()
	p := w.settings.Parameters
	common := []string{"Engine", p["engine"], "MasterUsername", "root", "MasterUserPassword", "their0password"}
	switch w.kind {
	case loneInstance:
		w.Do("CreateDBInstance", append(common, "DBInstanceIdentifier", "orders", "DBInstanceClass", p["instanceClass"],
			"AllocatedStorage", "100", "StorageType", "gp2")...)
	case multiAZ:
		w.Do("CreateDBCluster", append(common, "DBClusterIdentifier", "orders", "DBClusterInstanceClass", p["instanceClass"],
			"AllocatedStorage", "100", "StorageType", "io1", "Iops", "1000")...)
	default:
		w.Do("CreateDBCluster", append(common, "DBClusterIdentifier", "orders")...)
		w.Settle()
		w.plantMember("theirs-0")
		w.plantMember("theirs-1")
	}
	w.Settle()
}

func (w *world) plantMember(name string) {
	w.t.Helper()
	p := w.settings.Parameters
	w.Do("CreateDBInstance", "DBInstanceIdentifier", name, "DBClusterIdentifier", "orders", "Engine", p["engine"], "DBInstanceClass", p["instanceClass"])
	w.Settle()
}

// wantRefusal checks for an error of a sort, and that nothing is told of the database.
func (w *world) wantRefusal(step func() (provisioner.State, error), sort error, parts ...string) {
	w.t.Helper()
	state, err := step()
	if !errors.Is(err, sort) {
		w.t.Fatalf("got the error %v, want %v", err, sort)
	}
	wantError(w.t, err, parts...)
	same(w.t, "the state", state, provisioner.State{})
}

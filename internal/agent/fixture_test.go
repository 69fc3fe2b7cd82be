package agent

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// fakeEngine stands in for a database. Its data directory holds one file, with the system identifier.
type fakeEngine struct {
	mu       sync.Mutex
	failure  error // Of Initialize and Clone, after they have written.
	state    engine.State
	config   engine.Config
	exited   chan struct{} // It is nil unless a server runs.
	fills    int
	slowMark bool
}

func (e *fakeEngine) with(use func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	use()
}

func (e *fakeEngine) fill(dir string) (err error) {
	e.with(func() { e.fills, err = e.fills+1, e.failure })
	return cmp.Or(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "id"), []byte("data"), 0o600), err)
}

func (e *fakeEngine) Initialize(_ context.Context, dir string, _ api.Account) error {
	return e.fill(dir)
}
func (e *fakeEngine) Clone(_ context.Context, dir string, _ engine.Config) error { return e.fill(dir) }

func (e *fakeEngine) SystemID(dir string) (string, error) {
	id, err := os.ReadFile(filepath.Join(dir, "id"))
	return string(id), err
}

func (e *fakeEngine) Start(_ string, config engine.Config) (engine.Server, error) {
	e.with(func() { e.config, e.exited, e.state.Stranded = config, make(chan struct{}), false })
	return e, nil
}

func (e *fakeEngine) Configure(config engine.Config) error {
	e.with(func() { e.config = config })
	return nil
}

func (e *fakeEngine) Observe(context.Context) (state engine.State, _ error) {
	e.with(func() { state = e.state })
	state.Configured = true
	return state, nil
}

const markPosition = 100

func (e *fakeEngine) RetainWAL(context.Context, []string) error     { return nil }
func (e *fakeEngine) SetAccount(context.Context, api.Account) error { return nil }
func (e *fakeEngine) Stop(context.Context)                          { e.with(func() { e.exited = nil }) }
func (e *fakeEngine) Err() error                                    { return errors.New("crashed") }

func (e *fakeEngine) Mark(ctx context.Context) (engine.Position, error) {
	var slow bool
	e.with(func() { slow = e.slowMark })
	if slow {
		<-ctx.Done()
	}
	return markPosition, ctx.Err()
}

func (e *fakeEngine) Exited() (exited <-chan struct{}) {
	e.with(func() { exited = e.exited })
	return exited
}

// fixture is one volume, and the agent that runs on it, on a fake clock.
type fixture struct {
	*Agent
	t      *testing.T
	engine *fakeEngine
	dir    string
	stop   func()
}

func scenario(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, engine: &fakeEngine{}, dir: t.TempDir(), stop: func() {}}
		defer func() { f.stop() }()
		f.boot("pod")
		test(f)
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mounts(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{api.SettingsFile, api.AccessFile, api.AuthorityFile, api.MemberCertFile, api.MemberKeyFile, api.ServerCertFile, api.ServerKeyFile, api.ServerTrustFile} {
		check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	return dir
}

// boot starts an agent in a pod of that UID, in place of the last.
func (f *fixture) boot(pod string) {
	f.stop()
	files := mounts(f.t)
	a, err := New(Options{Engine: f.engine, Member: "m0", Pod: pod, VolumeDir: f.dir, ConfigDir: files, CertsDir: files})
	check(f.t, err)
	ctx, cancel := context.WithCancel(f.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer a.Close()
		a.Supervise(ctx)
	}()
	f.Agent, f.stop = a, func() { cancel(); <-done }
}

// orderFor returns an order for a member of a cluster with data, and a quorum of one in two.
func (f *fixture) orderFor(role api.Role, edit func(*api.Assignment)) api.Order {
	a := api.Assignment{
		Pod: f.Pod, Volume: f.volume.id, Epoch: 2, Revision: 2, Role: role, SystemID: "data", Members: []string{"m0", "m1", "m2"},
		Quorum: api.Quorum{Standbys: []string{"m1", "m2"}, Acks: 1}, Upstream: api.Upstream{Address: "primary"},
	}
	if edit != nil {
		edit(&a)
	}
	return api.Order{Assignment: a, Account: api.Account{Version: "1", Password: "hunter2"}}
}

func (f *fixture) send(role api.Role, edit func(*api.Assignment)) api.Report {
	f.t.Helper()
	check(f.t, f.accept(f.orderFor(role, edit)))
	return f.after(time.Second)
}

func (f *fixture) observe(state engine.State) api.Report {
	f.engine.with(func() { f.engine.state = state })
	return f.after(2 * time.Second)
}

// after returns the report once that much time has passed.
func (f *fixture) after(d time.Duration) api.Report {
	time.Sleep(d)
	synctest.Wait()
	report, _ := f.report.get()
	return report
}

func (f *fixture) expect(holds bool, what string) {
	f.t.Helper()
	if !holds {
		f.t.Fatalf("expected that %s; the report is %+v", what, f.after(0))
	}
}

//go:build e2e

package rds

import (
	"fmt"
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

// reach repeats a step until it succeeds and is done. Passes may fail on the way.
func (w *world) reach(step func() (provisioner.State, error), done func(provisioner.State) bool, failed func(error)) {
	w.t.Helper()
	var err error
	w.until(func() (state provisioner.State, _ error) {
		if state, err = step(); err != nil {
			failed(err)
		}
		return state, nil
	}, func(s provisioner.State) bool { return err == nil && done(s) })
}

// life is a database's creation, change and deletion. Each stage ends with a check of the whole account.
var life = []func(w *world, failed func(error)){
	func(w *world, failed func(error)) {
		w.reach(w.sync, settled, failed)
		names := []string{"orders", "orders-instance-1", "orders-instance-2", "orders-instance-3"}
		same(w.t, "what was created", w.Names(), names[:map[kind]int{loneInstance: 1, multiAZ: 4, aurora: 3}[w.kind]])
	},
	func(w *world, failed func(error)) {
		const class, second = "db.r6gd.xlarge", "second0password"
		w.edit("instanceClass="+class, "allocatedStorage=200")
		w.settings.ApplyImmediately, w.settings.Replicas, w.settings.Login.Password = true, 1, second
		w.reach(w.sync, settled, failed)
		db := w.Get("orders")
		same(w.t, "the password", []string{db.Password, w.request.Password}, []string{second, second})
		if w.kind == aurora {
			same(w.t, "what was kept", w.Names(), []string{"orders", "orders-instance-2"})
			same(w.t, "the class", w.Get("orders-instance-2").Class, class)
		} else {
			same(w.t, "the size", []any{db.Class, db.GiB}, []any{class, 200})
		}
	},
	func(w *world, failed func(error)) {
		w.request.FinalSnapshot = true
		w.reach(w.delete, gone, failed)
		same(w.t, "what is left", w.Names(), nil)
		same(w.t, "the snapshots", w.Snapshots(), []string{finalSnapshotName("orders", node)})
	},
}

func (w *world) live() {
	for _, stage := range life {
		stage(w, func(err error) { w.t.Fatal(err) })
	}
}

// Each call in turn is refused. Each write also takes effect unheard, once with the SDK trying again and once
// with the controller dying there.
func TestEachCallFailsInTurn(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		clean := newWorld(t, k)
		clean.SetPolls(0)
		clean.live()
		for n, call := range clean.Calls() {
			run := func(name string, fault *standin.Fault, dies bool) {
				t.Run(fmt.Sprint(n, " ", call.Action, " ", name), func(t *testing.T) { liveWithFault(t, k, n, fault, dies) })
			}
			run("refused", standin.Denied, false)
			if call.Writes() {
				run("unheard", standin.LostAnswer, false)
				run("fatal", standin.LostAnswer, true)
			}
		}
	})
}

func liveWithFault(t *testing.T, k kind, n int, fault *standin.Fault, dies bool) {
	w := newWorld(t, k)
	w.SetPolls(0)
	seen := -1
	w.Inject(func(standin.Call) *standin.Fault {
		switch seen++; {
		case seen == n:
			return fault
		case seen > n && dies:
			return standin.Denied
		}
		return nil
	})
	var failures int
	for stage := 0; len(w.Calls()) <= n; stage++ {
		life[stage](w, func(error) {
			failures++
			w.Inject(nil)
			w.restart()
		})
	}
	if want := map[bool]int{true: 1}[dies || fault == standin.Denied]; failures != want {
		t.Errorf("%d passes failed, want %d", failures, want)
	}
}

func TestThrottlingFailsNoPass(t *testing.T) {
	forEachKind(t, func(t *testing.T, k kind) {
		w := newWorld(t, k)
		w.Throttle(2)
		w.live()
	})
}

func TestAnErrorReadsTheSameEachTime(t *testing.T) {
	w := newWorld(t, loneInstance)
	for _, fault := range []*standin.Fault{standin.Throttled, standin.Internal, standin.Denied, standin.LostAnswer} {
		w.Inject(func(standin.Call) *standin.Fault { return fault })
		_, first := w.sync()
		wantError(t, first, "DescribeDBInstances: "+fault.Code)
		_, second := w.sync()
		same(t, "the second error", fmt.Sprint(second), first.Error())
	}
}

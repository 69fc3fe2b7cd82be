package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// leader is the server of a primary, for the goroutines that answer its standbys.
type leader struct {
	epoch  int64
	server engine.Process
	// restart means that the controller has asked for one in place.
	restart atomic.Bool
}

// beat is what the primary of an epoch says.
type beat struct {
	epoch int64
	api.Heartbeat
	// silent means that a standby has given up on it.
	silent bool
	// admission is whom its server admits.
	admission engine.Admission
}

// to returns what a standby is told. Until it is admitted, it has nothing to act on.
func (b beat) to(address string) api.Heartbeat {
	if !b.admission.Admits(address) {
		return api.Heartbeat{}
	}
	return b.Heartbeat
}

// answer gives a standby a heartbeat, if this member is the primary of its epoch and works.
func (a *Agent) answer(ctx context.Context, call api.Call) (api.Heartbeat, error) {
	held, _ := a.orders.get()
	a.meet(held.Order, call)
	defer a.audience.attend(ctx, call)()
	if id := a.inquire(call); id != "" {
		return api.Heartbeat{Inquiry: id}, nil
	}
	pause := time.After(min(call.Within, held.Timeout/checksPerTimeout))
	current, changed := a.beat.get()
	for waiting := true; waiting && (current.epoch != call.Epoch || current.to(call.Address).Stage <= call.Known); current, changed = a.beat.get() {
		select {
		case <-changed:
		case <-pause:
			waiting = false
		case <-ctx.Done():
			return api.Heartbeat{}, ctx.Err()
		}
	}

	l := a.leader.Load()
	if l == nil || l.epoch != call.Epoch || current.epoch != call.Epoch {
		return api.Heartbeat{}, fmt.Errorf("no primary of epoch %d runs here", call.Epoch)
	}
	if report, _ := a.report.get(); report.Fault != "" {
		return api.Heartbeat{}, errors.New(string(report.Fault))
	}
	return current.to(call.Address), l.server.Ping(ctx)
}

func (a *Agent) acceptReassurance(epoch int64) error {
	a.audience.in(epoch, func() { a.audience.reassured = time.Now() })
	return nil
}

// audience is who has lately shown that they take this member for the primary.
type audience struct {
	mu        sync.Mutex
	epoch     int64
	heard     map[string]time.Time
	callers   []string
	reassured time.Time
	// calling counts each standby's calls that are under way, and answered is when its last one ended.
	calling  map[string]int
	answered map[string]time.Time
	// hungUp means that the standby itself ended that one.
	hungUp map[string]bool
}

// in runs use for the latest epoch, and not at all for an earlier one.
func (a *audience) in(epoch int64, use func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if epoch > a.epoch {
		a.epoch, a.heard, a.callers, a.reassured = epoch, map[string]time.Time{}, nil, time.Time{}
		a.calling, a.answered, a.hungUp = map[string]int{}, map[string]time.Time{}, map[string]bool{}
	}
	if epoch == a.epoch && epoch > 0 {
		use()
	}
}

func (a *audience) called(call api.Call) {
	a.in(call.Epoch, func() {
		a.heard[call.Member] = time.Now()
		if !slices.Contains(a.callers, call.Member) {
			a.callers = append(a.callers, call.Member)
		}
	})
}

// renew dates from now all that is recent under an order, so that a shorter time-out starts afresh.
func (a *audience) renew(order api.Order) {
	a.in(order.Epoch, func() {
		for member, at := range a.heard {
			if time.Since(at) < order.Timeout {
				a.heard[member] = time.Now()
			}
		}
		if time.Since(a.reassured) < order.Timeout {
			a.reassured = time.Now()
		}
	})
}

// streams reports whether a standby that the server lists is still there, which its calls tell sooner
// than the server can. One that has never called, as behind a firewall, is taken at the server's word.
func (a *audience) streams(order api.Order, member string) (there bool) {
	a.in(order.Epoch, func() {
		if !slices.Contains(a.callers, member) {
			a.heard[member] = time.Now()
		}
		there = time.Since(a.heard[member]) < order.Timeout
	})
	return there
}

// witnesses reports whether enough standbys to prevent an election have been heard within that time.
func (a *audience) witnesses(order api.Order, within time.Duration) bool {
	var present []string
	a.in(order.Epoch, func() {
		for member, at := range a.heard {
			if time.Since(at) < within {
				present = append(present, member)
			}
		}
	})
	return api.Quorum{Standbys: order.Quorum.Standbys, Acks: order.Witnesses}.MetBy(present)
}

// vouches reports whether the standbys or the controller have confirmed the epoch recently enough for
// clients to be served.
func (a *audience) vouches(order api.Order) (reassured bool) {
	lease := api.IsolationFactor * order.Timeout
	a.in(order.Epoch, func() { reassured = time.Since(a.reassured) < lease })
	return reassured || a.witnesses(order, lease)
}

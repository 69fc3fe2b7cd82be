package agent

import (
	"context"
	"slices"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const (
	// maxGap is how long after one call a standby that is in touch has made the next.
	maxGap     = 250 * time.Millisecond
	shieldPoll = 50 * time.Millisecond
)

// shield keeps clients from cancelling their commits while a primary may be about to be replaced. A cancelled commit
// becomes visible at once, so a retry would find its row and succeed, with no standby holding it.
//
// The server is held from when its quorum falls out of touch until that is back. After two time-outs the guard has
// either ended it, or the controller has vouched for it.
func (l *life) shield(running context.Context, term api.Order) {
	defer l.shielded.Store(false)
	for held := false; sleep(running, shieldPoll); {
		now, _ := l.orders.get()
		report, _ := l.report.get()
		doubt := (held || report.Ready) && !now.Quorum.MetBy(l.audience.inTouch(now.Order))
		lately := l.audience.witnesses(now.Order, api.IsolationFactor*now.Timeout)
		if !sameTerm(now.Order, term) || !l.audience.vouches(now.Order) {
			continue // It stays as it is until the guard has ended it.
		}
		held = doubt && lately
		l.shielded.Store(held)
		if l.server.Hold(held); held {
			// The server may answer no query meanwhile, and the controller lowers a quorum by this.
			l.note(term, func(r *api.Report) {
				r.Streaming = slices.DeleteFunc(slices.Clone(r.Streaming), func(member string) bool {
					return l.audience.hasLeft(now.Order, member) || !l.audience.streams(now.Order, member)
				})
			})
		}
	}
}

// attend notes a call that is under way, until the function that it returns is called.
func (a *audience) attend(ctx context.Context, call api.Call) (done func()) {
	a.in(call.Epoch, func() { a.calling[call.Member]++ })
	return func() {
		a.in(call.Epoch, func() {
			a.calling[call.Member]--
			a.answered[call.Member], a.hungUp[call.Member] = time.Now(), ctx.Err() != nil
		})
	}
}

// hasLeft reports whether a standby has hung up, as one that stops does, and has not called since.
func (a *audience) hasLeft(order api.Order, member string) (left bool) {
	a.in(order.Epoch, func() { left = a.hungUp[member] && a.calling[member] == 0 })
	return left
}

// inTouch returns the standbys that are calling, or have just done so. One that has never called goes by its stream.
func (a *audience) inTouch(order api.Order) (present []string) {
	a.in(order.Epoch, func() {
		for member, heard := range a.heard {
			answered, calls := a.answered[member]
			if a.calling[member] > 0 || time.Since(answered) < maxGap || !calls && time.Since(heard) < order.Timeout {
				present = append(present, member)
			}
		}
	})
	return present
}

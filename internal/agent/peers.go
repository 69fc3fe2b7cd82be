package agent

import (
	"maps"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// peerMemory is how long after its time-out a standby's address is still listed.
const peerMemory = 30 * time.Second

// addresses are what the standbys of an epoch have told of themselves. A primary takes its peers from
// their calls, and not from pods: each proves that a member holds that address now.
type addresses struct {
	epoch int64
	of    map[string]string
}

// meet notes the address of a standby that calls this member as its primary.
func (a *Agent) meet(order api.Order, call api.Call) {
	if order.Role != api.Primary || order.Epoch != call.Epoch {
		return
	}
	a.audience.called(call)
	a.addresses.update(func(known *addresses) {
		if known.epoch != call.Epoch {
			*known = addresses{epoch: call.Epoch, of: map[string]string{}}
		}
		if known.of[call.Member] != call.Address {
			known.of = maps.Clone(known.of) // Readers hold the old one.
			known.of[call.Member] = call.Address
		}
	})
}

// peers returns the IP of each other member, or "" if it has not called lately.
func (a *Agent) peers(order api.Order) (peers []string) {
	known, _ := a.addresses.get()
	for _, member := range a.fellows(order) {
		if known.epoch == order.Epoch && a.audience.recalls(order, member) {
			peers = append(peers, known.of[member])
		} else {
			peers = append(peers, "")
		}
	}
	return peers
}

// recalls reports whether a standby has been heard recently enough for its address to be listed.
func (a *audience) recalls(order api.Order, member string) (recent bool) {
	a.in(order.Epoch, func() { recent = time.Since(a.heard[member]) < order.Timeout+peerMemory })
	return recent
}

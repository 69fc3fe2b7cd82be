package sandbox

import (
	"fmt"
	"net/netip"
	"os"
	"sync"
)

// Addresses hands out a range in rotation, so that a re-created pod never gets its old address back.
type Addresses struct {
	cidr   netip.Prefix
	cursor string // a file, so that the rotation survives a power-off

	mu    sync.Mutex
	last  netip.Addr
	taken map[netip.Addr]bool
}

// NewAddresses goes on from the address recorded in the file cursor, if there is one.
func NewAddresses(cidr netip.Prefix, cursor string) *Addresses {
	recorded, _ := os.ReadFile(cursor)
	last, _ := netip.ParseAddr(string(recorded))
	return &Addresses{cidr: cidr, cursor: cursor, last: last, taken: map[netip.Addr]bool{}}
}

func (a *Addresses) gateway() netip.Addr { return a.cidr.Addr().Next() }

func (a *Addresses) take() (netip.Addr, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for range 1 << (32 - a.cidr.Bits()) {
		// The range's last address is for broadcast.
		if a.last = a.last.Next(); !a.cidr.Contains(a.last.Next()) {
			a.last = a.gateway().Next()
		}
		if a.taken[a.last] {
			continue
		}
		if err := os.WriteFile(a.cursor, []byte(a.last.String()), 0o644); err != nil {
			return netip.Addr{}, err
		}
		a.taken[a.last] = true
		return a.last, nil
	}
	return netip.Addr{}, fmt.Errorf("no address is free in %s", a.cidr)
}

func (a *Addresses) release(address netip.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.taken, address)
}

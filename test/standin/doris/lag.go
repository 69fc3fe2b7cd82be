package main

import (
	"slices"
	"time"
)

// A change is one that the meta service has made, and that the frontends have yet to notice.
type change string

const (
	adding          change = "add"
	dropping        change = "drop"
	decommissioning change = "decommission"
	// returning follows decommissioning, for which the meta service removes the node and adds it again.
	returning change = "return"
)

const (
	stalePolls     = 2
	lag            = 2 * time.Second
	initialTablets = 12
	tabletsPerPoll = 6
)

func (n *node) expect(c change) {
	n.Pending, n.StalePolls, n.Due = c, stalePolls, time.Now().Add(lag)
}

func (n *node) listed() bool { return n.Pending != adding && n.Pending != returning }

// poll moves the frontends or the backends on by one step, and gives those that are listed.
func (c *cluster) poll(backends bool) []*node {
	wanted := func(n *node) bool { return (n.Role == backend) == backends }
	for _, n := range c.where(wanted) {
		c.drain(n)
		if n.StalePolls > 0 && time.Now().Before(n.Due) {
			n.StalePolls--
			continue
		}
		noticed := n.Pending
		n.Pending, n.StalePolls = "", 0
		switch noticed {
		case dropping:
			c.Nodes = slices.DeleteFunc(c.Nodes, func(other *node) bool { return other == n })
		case decommissioning:
			n.Pending = returning
		case returning:
			n.ID, n.Draining = c.nextID(), true
		}
	}
	return c.where(func(n *node) bool { return wanted(n) && n.listed() })
}

// drain moves some tablets, if they have somewhere to go.
func (c *cluster) drain(n *node) {
	if !n.Draining || c.holdTablets {
		return
	}
	heirs := c.where(func(other *node) bool { return other.Group == n.Group && !other.Draining && other.Pending == "" })
	if len(heirs) > 0 {
		moved := min(n.Tablets, tabletsPerPoll)
		n.Tablets -= moved
		heirs[0].Tablets += moved
	}
}

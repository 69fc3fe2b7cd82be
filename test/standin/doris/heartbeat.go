package main

import (
	"errors"
	"sync"
)

var errNoMaster = errors.New("no master: the followers have no quorum")

// heartbeat asks the nodes who they are. It reaches a frontend's own process by loopback.
func heartbeat(nodes []*node, self address) {
	var asked sync.WaitGroup
	for _, n := range nodes {
		asked.Go(func() {
			target := n.address
			if target == self {
				target.Host = "127.0.0.1"
			}
			running, err := ask[process](target.String())
			if n.alive = err == nil && running.Host == n.Host; n.alive {
				n.Seen = &running
			}
		})
	}
	asked.Wait()
}

// elect makes the longest-running follower the master, if most of those that ever ran are alive.
func (c *cluster) elect(self address) error {
	followers := c.where(func(n *node) bool { return n.Role == follower })
	heartbeat(followers, self)
	var voters, votes int
	for _, n := range followers {
		if n.Seen != nil {
			voters++
		}
		if n.alive {
			votes++
			if c.master == nil || n.Seen.Started.Before(c.master.Seen.Started) {
				c.master = n
			}
		}
	}
	if 2*votes <= voters {
		return errNoMaster
	}
	return nil
}

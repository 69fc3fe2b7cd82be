package main

import (
	"bytes"
	"encoding/json"
	"net"
	"slices"
	"time"

	"github.com/dbwright/dbwright/test/standin/doris/fdb"
)

// A cluster is the state that all frontends share.
type cluster struct {
	Nodes    []*node
	Accounts map[string]account
	LastID   int

	master      *node
	holdTablets bool
}

type role string

const (
	follower role = "FOLLOWER"
	observer role = "OBSERVER"
	backend  role = "BACKEND"
)

type address struct{ Host, Port string }

func (a address) String() string { return net.JoinHostPort(a.Host, a.Port) }

type node struct {
	address
	Role  role
	Added time.Time
	// Seen is the last process that answered, if one ever did.
	Seen  *process
	alive bool

	// Pending shows in the rows after StalePolls more polls, or when it is Due.
	Pending    change
	StalePolls int
	Due        time.Time

	ID, Tablets int
	Group       string
	Draining    bool
}

// A process is what a running frontend or backend announces. Its ports go by the names of their columns.
type process struct {
	Host, Release string
	Started       time.Time
	Ports         row
}

func (c *cluster) find(a address) *node {
	if i := slices.IndexFunc(c.Nodes, func(n *node) bool { return n.address == a }); i >= 0 {
		return c.Nodes[i]
	}
	return nil
}

func (c *cluster) where(keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(n *node) bool { return !keep(n) })
}

func (c *cluster) nextID() int {
	c.LastID++
	return c.LastID
}

func decode(record fdb.Record) (*cluster, error) {
	c := &cluster{LastID: 10000, holdTablets: record.HoldTablets, Accounts: map[string]account{rootUser: {ManagesNodes: true}, "admin": {}}}
	if record.Value == nil {
		return c, nil
	}
	return c, json.Unmarshal(record.Value, c)
}

// update is a transaction, so it may call edit more than once. The store notes statement, if there is one.
func update(store fdb.Client, statement string, edit func(*cluster) error) error {
	for {
		record, err := store.Get()
		if err != nil {
			return err
		}
		c, err := decode(record)
		if err != nil {
			return err
		}
		if err := edit(c); err != nil {
			return err
		}
		value, err := json.Marshal(c)
		if err != nil || (statement == "" && bytes.Equal(value, record.Value)) {
			return err
		}
		if stored, err := store.Replace(record.Version, value, statement); stored || err != nil {
			return err
		}
	}
}

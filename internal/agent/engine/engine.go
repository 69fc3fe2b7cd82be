// Package engine names all that differs between database servers. The agent holds the rest.
package engine

import (
	"context"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// Engine runs one kind of database server. Errors quote the server and hold no time or process id,
// because they end up in the resource's status.
type Engine interface {
	// Initialize makes a new cluster with the account in dir, which does not exist, and runs the
	// account's SQL. On success the files are durable and no server is left running.
	Initialize(ctx context.Context, dir string, account api.Account) error
	// Clone copies the primary into dir, which does not exist. On success the files are durable.
	Clone(ctx context.Context, dir string, config Config) error
	// SystemID returns what the data in dir shares with its clones and with no other data.
	SystemID(dir string) (string, error)
	// Start launches a server on dir, and does not wait for it to accept connections.
	Start(dir string, config Config) (Server, error)
}

// Server is a running database server. Only Mark may run at the same time as another method.
type Server interface {
	// Configure asks the server to use config, in the role that it started in. It is cheap when
	// nothing has changed. State.Configured tells when the server has obeyed.
	Configure(config Config) error
	// Observe queries the server. Beside an error, the state still holds what its log has told.
	Observe(ctx context.Context) (State, error)

	// RetainWAL makes a primary keep WAL for these members, and for no others.
	RetainWAL(ctx context.Context, members []string) error
	// SetAccount makes a primary hold the account, with that password. It runs none of its SQL.
	SetAccount(ctx context.Context, account api.Account) error
	// Mark makes sure that a primary's commits wait for the configured quorum, then writes a record
	// of its own and returns that record's position. It does not wait for any standby.
	Mark(ctx context.Context) (Position, error)

	// Stop shuts the server down, cleanly until ctx ends and abruptly then.
	Stop(ctx context.Context)
	// Exited is closed when the server has gone.
	Exited() <-chan struct{}
	// Err says why it went.
	Err() error
}

// Position is an offset in the write-ahead log.
type Position uint64

// Config is all that a server's configuration is made from.
type Config struct {
	Member string
	Role   api.Role
	// Upstream is the IP of the primary that a standby follows, if it has one.
	Upstream string
	Quorum   api.Quorum
	// AdmitClients opens the server to the clients in Files.Access. Members are always admitted.
	AdmitClients bool
	Files        Files
}

// Files are the contents of the cluster's ConfigMap and of the members' Secret.
type Files struct {
	Settings, Access                   string
	Authority, MemberCert, MemberKey   string
	ServerTrust, ServerCert, ServerKey string
}

// State is what a server says of itself.
type State struct {
	// Configured is true when the latest Config is in force.
	Configured bool
	// Followers are the standbys that stream from a primary.
	Followers []Follower

	// Receiving is true while a standby streams.
	Receiving bool
	// Stranded is true when a standby needs WAL that the primary no longer has.
	Stranded bool
	// Complaint is the last fatal line of the server's own processes.
	Complaint string
}

// Follower is a standby as its primary sees it.
type Follower struct {
	Member  string
	Flushed Position
}

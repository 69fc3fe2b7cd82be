// Package link connects a standby, or gs_ctl build, to another member. The login is the real one. What
// follows is the stand-in's own protocol, in which the same facts travel.
package link

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// Command is what a Request asks for.
type Command int

// The commands. While it streams, a standby sends only Acknowledge.
const (
	Identify Command = iota
	Stream
	Acknowledge
	Copy
	Rewind
)

// Request goes to the member that was called.
type Request struct {
	Command Command
	Slot    string
	// Marks are a standby's latest record, or for Rewind all its checkpoints.
	Marks   []store.Mark
	Flushed store.LSN
}

// Reply comes from the member that was called.
type Reply struct {
	Error string
	// Diverged means that the member holds none of the request's marks.
	Diverged bool

	SystemID uint64
	Term     uint32
	Mode     store.Mode

	Records []store.Record
	// Oldest is where the primary's log begins, and Config its postgresql.conf if it sends that.
	Oldest store.LSN
	Config string

	// Files are those of the data directory by path. A directory's path ends in a slash.
	Files map[string][]byte
}

// Link is one end of a connection.
type Link[Out, In Request | Reply] struct {
	net.Conn
	decoder *json.Decoder
}

// Client and Server are the two ends.
type (
	Client = Link[Request, Reply]
	Server = Link[Reply, Request]
)

// Serve takes over a connection that has logged in.
func Serve(conn net.Conn) *Server { return &Server{conn, json.NewDecoder(conn)} }

// Send writes a message.
func (l *Link[Out, In]) Send(message Out) error { return json.NewEncoder(l.Conn).Encode(message) }

// Receive waits for a message, without limit if the time-out is 0.
func (l *Link[Out, In]) Receive(timeout time.Duration) (message In, err error) {
	var deadline time.Time
	if timeout > 0 {
		deadline = time.Now().Add(timeout)
	}
	if err = l.SetReadDeadline(deadline); err == nil {
		err = l.decoder.Decode(&message)
	}
	return message, err
}

// Ask sends a request and returns the reply.
func Ask(client *Client, request Request, timeout time.Duration) (Reply, error) {
	if err := client.Send(request); err != nil {
		return Reply{}, err
	}
	reply, err := client.Receive(timeout)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// Login is who calls.
type Login struct {
	User, Application string
	// Options are settings for the session, as "-c name=value".
	Options string
	Timeout time.Duration
}

// Connect opens a session with a peer, from this member's address.
func (l Login) Connect(ctx context.Context, peer settings.Peer) (*pgconn.PgConn, error) {
	config, err := l.config(peer)
	if err != nil {
		return nil, err
	}
	return pgconn.ConnectConfig(ctx, config)
}

func (l Login) config(peer settings.Peer) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig("dbname=postgres host=" + peer.RemoteHost + " port=" + peer.RemotePort)
	if err != nil {
		return nil, err
	}
	config.User, config.ConnectTimeout = l.User, l.Timeout
	if ip := net.ParseIP(peer.LocalHost); ip != nil {
		config.DialFunc = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: ip}}).DialContext
	}
	config.RuntimeParams = map[string]string{"application_name": l.Application, "options": l.Options}
	return config, nil
}

// Dial opens a replication connection, and asks who is there.
func (l Login) Dial(ctx context.Context, peer settings.Peer) (*Client, Reply, error) {
	config, err := l.config(peer)
	if err != nil {
		return nil, Reply{}, err
	}
	config.RuntimeParams["replication"] = "true"
	client, err := takeOver(ctx, config)
	if err != nil {
		return nil, Reply{}, err
	}
	identity, err := Ask(client, Request{Command: Identify}, l.Timeout)
	if err != nil {
		return nil, Reply{}, errors.Join(err, client.Close())
	}
	return client, identity, nil
}

// takeOver logs in, and goes on reading through the driver's reader. After a slow write, that has a read
// of its own pending on the socket, which would take the first reply. SyncConn is no cure, as it sends SQL.
func takeOver(ctx context.Context, config *pgconn.Config) (*Client, error) {
	var replies io.Reader
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		replies = r
		return pgproto3.NewFrontend(r, w)
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	taken, err := conn.Hijack()
	if err != nil {
		return nil, err
	}
	return &Client{taken.Conn, json.NewDecoder(replies)}, nil
}

// Secret returns the options by which a member proves that it knows repl_uuid, where that is asked for.
func Secret(config *settings.Values) string {
	if config.Get("repl_auth_mode") != "uuid" || config.Get("repl_uuid") == "" {
		return ""
	}
	return "-c repl_uuid=" + config.Get("repl_uuid")
}

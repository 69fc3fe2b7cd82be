// Package distsql reads and sets the configuration of a ShardingSphere-Proxy, 5.3 to 5.5, over any of its frontends.
package distsql

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"
)

// Protocol is a proxy's frontend, spelled as in proxy-frontend-database-protocol-type.
type Protocol string

// The frontends.
const (
	MySQL      Protocol = "MySQL"
	PostgreSQL Protocol = "PostgreSQL"
	OpenGauss  Protocol = "openGauss"
)

// Login is one of a proxy's users.
type Login struct {
	Protocol Protocol
	// User has no @host.
	User     string
	Password string
	// Database is the logical database to be in, if any. Units and rules need one.
	Database string
	Version  Version
}

// DialFunc opens a connection to a proxy.
type DialFunc func(ctx context.Context) (net.Conn, error)

// row holds a result's values by the names of their columns. NULL is empty.
type row map[string]string

// session is one frontend's side of a connection. It waits for as long as the socket is open.
type session interface {
	logIn(Login) error
	query(statement string) ([]row, error)
	// quit says goodbye, and releases whatever the session holds beside the socket.
	quit()
}

// Conn is a session, for one goroutine at a time. A context that ends during a call
// leaves it good for nothing but Close.
type Conn struct {
	socket  net.Conn
	session session
	dial    DialFunc
	login   Login
	// dropped is set once MySQL's driver has hung up, which it does on any refusal in class 08.
	// The proxy uses that class for a backend that it cannot reach.
	dropped bool
}

// Connect dials and logs in, without TLS. It answers only challenges, and never sends the password
// itself. A proxy with a frontend other than the login's may stay silent, so give ctx a deadline.
func Connect(ctx context.Context, dial DialFunc, login Login) (*Conn, error) {
	if frontends[login.Protocol] == nil {
		return nil, fmt.Errorf("unknown frontend %q", login.Protocol)
	}
	c := &Conn{dial: dial, login: login}
	if err := c.open(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Conn) open(ctx context.Context) error {
	socket, err := c.dial(ctx)
	if err != nil {
		return err
	}
	c.socket, c.session = socket, frontends[c.login.Protocol](socket)
	if err := c.within(ctx, func() error { return c.session.logIn(c.login) }); err != nil {
		_ = socket.Close() // first, so that no goodbye follows a failed login
		c.session.quit()
		return fmt.Errorf("logging in as %s: %w", c.login.User, loginError(masked(err, c.login.Password)))
	}
	return nil
}

var frontends = map[Protocol]func(net.Conn) session{
	MySQL:      newMySQLSession,
	PostgreSQL: newPostgreSQLSession,
	OpenGauss:  newOpenGaussSession,
}

// Close ends the session.
func (c *Conn) Close() error {
	_ = c.socket.SetWriteDeadline(time.Now().Add(quitTimeout)) // It fails only if the socket is closed.
	c.session.quit()
	if err := c.socket.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

const quitTimeout = time.Second

func (c *Conn) query(ctx context.Context, statement string, columns ...string) ([]row, error) {
	rows, err := c.send(ctx, statement)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", statement, masked(err, c.login.Password))
	}
	for _, r := range rows {
		for _, column := range columns {
			if _, found := r[column]; !found {
				return nil, fmt.Errorf("%s: no column %s", statement, column)
			}
		}
	}
	return rows, nil
}

func (c *Conn) exec(ctx context.Context, statement string) error {
	_, err := c.query(ctx, statement)
	return err
}

// send returns a refusal in the proxy's own words, which the caller must mask.
func (c *Conn) send(ctx context.Context, statement string) (rows []row, _ error) {
	if c.dropped {
		_ = c.Close()
		if err := c.open(ctx); err != nil {
			return nil, err
		}
	}
	err := c.within(ctx, func() (err error) {
		rows, err = c.session.query(statement)
		return err
	})
	said, refused := errors.AsType[*serverError](err)
	c.dropped = refused && c.login.Protocol == MySQL && strings.HasPrefix(said.state, "08")
	return rows, err
}

// within runs an exchange, and breaks it off when ctx ends.
func (c *Conn) within(ctx context.Context, exchange func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	err := exchange()
	if !stop() {
		return ctx.Err()
	}
	return err
}

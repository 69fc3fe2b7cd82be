// Package doris lists and removes the nodes of a Doris cluster, through any of its frontends.
package doris

import (
	"context"
	"crypto/tls"
	"database/sql"
	"fmt"
	"net"
	"time"

	"github.com/go-sql-driver/mysql"
)

const quitTimeout = time.Second

// Login is an account. Removing nodes takes NODE_PRIV.
type Login struct{ User, Password string }

// DialFunc opens a connection to a frontend's query port.
type DialFunc func(context.Context) (net.Conn, error)

// Conn is a session, for one goroutine at a time. A context that ends during a call
// leaves it good for nothing but Close.
type Conn struct {
	socket   net.Conn
	db       *sql.DB
	session  *sql.Conn
	password string
}

// Connect dials and logs in, with TLS unless secure is nil. The driver takes no server name from
// the socket, so secure must name one or do its own verification.
func Connect(ctx context.Context, dial DialFunc, login Login, secure *tls.Config) (*Conn, error) {
	socket, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket: socket, password: login.Password}
	config := mysql.NewConfig()
	config.User, config.Passwd, config.TLS, config.Logger = login.User, login.Password, secure.Clone(), &mysql.NopLogger{}
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return socket, nil }
	connector, err := mysql.NewConnector(config)
	if err == nil {
		c.db = sql.OpenDB(connector)
		err = c.within(ctx, func() (err error) {
			c.session, err = c.db.Conn(context.Background())
			return err
		})
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("logging in as %s: %w", login.User, err)
	}
	return c, nil
}

// Close ends the session.
func (c *Conn) Close() {
	_ = c.socket.SetWriteDeadline(time.Now().Add(quitTimeout)) // It fails only if the socket is closed.
	if c.session != nil {
		_ = c.session.Close()
	}
	if c.db != nil {
		_ = c.db.Close()
	}
	_ = c.socket.Close()
}

// within runs an exchange, and breaks it off when ctx ends.
func (c *Conn) within(ctx context.Context, exchange func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	err := exchange()
	if !stop() {
		return ctx.Err()
	}
	return presentable(err, c.password)
}

func (c *Conn) query(ctx context.Context, statement string) (rows []row, _ error) {
	err := c.within(ctx, func() error {
		result, err := c.session.QueryContext(context.Background(), statement)
		if err != nil {
			return err
		}
		defer result.Close()
		rows, err = scan(result)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", statement, err)
	}
	return rows, nil
}

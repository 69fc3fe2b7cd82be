//go:build e2e

package harness

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"flag"
	"net"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var mycatImage = flag.String("mycat-image", "mycat:stand-in", "the Mycat image to test, with the JDBC jar at /opt/jdbc/postgresql.jar")

// MycatManifest returns the example of the root demo and its leaf sales, with the images under test.
func (ns *Namespace) MycatManifest() string {
	ns.t.Helper()
	example, err := os.ReadFile(Repo("artifacts/examples/mycat.yaml"))
	Check(ns.t, err)
	return strings.NewReplacer("postgres:15", *image, "mycat:1.6.7.6", *mycatImage).Replace(string(example))
}

// OnOpenGauss returns a manifest with the default engine in place of PostgreSQL.
func OnOpenGauss(manifest string) string {
	return strings.NewReplacer("  engine: PostgreSQL\n", "", *image, *gaussImage).Replace(manifest)
}

// MycatLogin returns what demo publishes for the clients of its Mycat.
func (ns *Namespace) MycatLogin() *mysql.Config {
	ns.t.Helper()
	key := func(key string) string { return ns.Secret("demo-mycat-login", key) }
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(key("host"), key("port"))
	config.User, config.Passwd, config.DBName = key("username"), key("password"), key("dbname")
	return config
}

// MySQL runs a statement over a new connection, and returns the one value that it gives, if any.
func MySQL(config *mysql.Config, statement string) (value string, _ error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return "", err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := db.QueryRowContext(ctx, statement).Scan(&value); !errors.Is(err, sql.ErrNoRows) {
		return value, err
	}
	return "", nil
}

// AwaitMycat waits until a statement through demo's Mycat returns want.
func (ns *Namespace) AwaitMycat(statement, want string) {
	ns.t.Helper()
	login := ns.MycatLogin()
	Eventually(ns.t, func() error {
		got, err := MySQL(login, statement)
		return cmp.Or(err, Differs(statement, got, want))
	})
}

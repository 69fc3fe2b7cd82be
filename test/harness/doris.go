//go:build e2e

package harness

import (
	"cmp"
	"context"
	"database/sql"
	"flag"
	"net"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/sqlclient/doris"
	"github.com/dbwright/dbwright/test/standin/doris/fdb"
)

var realFDB = flag.String("fdb", "", "the cluster file of a real FoundationDB, for real Doris images")

// FoundationDB is where a test's Doris clusters keep their state. Store is nil unless it is the stand-in.
type FoundationDB struct {
	ClusterFile string
	Store       *fdb.Store
}

// StartFoundationDB serves a stand-in until the test ends, unless the flag names a real one.
func (ns *Namespace) StartFoundationDB() FoundationDB {
	ns.t.Helper()
	if *realFDB != "" {
		return FoundationDB{ClusterFile: *realFDB}
	}
	listener, err := net.Listen("tcp", "10.200.0.1:0")
	Check(ns.t, err)
	store := fdb.Serve(listener)
	ns.t.Cleanup(store.Close)
	return FoundationDB{store.Endpoint(), store}
}

// DorisLogin is how a test reaches the first frontend of the cluster demo.
type DorisLogin struct {
	doris.Login
	Port int
}

func (ns *Namespace) dialFrontend(ctx context.Context, port int) (net.Conn, error) {
	return pods.PortForward(ns.config, ns.Kube)(ctx, pods.Address{Namespace: ns.Name, Name: "demo-fe-0"}, port)
}

// DorisExec runs one statement, which must succeed.
func (ns *Namespace) DorisExec(login DorisLogin, statement string) {
	ns.t.Helper()
	config := mysql.NewConfig()
	config.User, config.Passwd = login.User, login.Password
	config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) { return ns.dialFrontend(ctx, login.Port) }
	connector, err := mysql.NewConnector(config)
	Check(ns.t, err)
	db := sql.OpenDB(connector)
	defer db.Close()
	_, err = db.ExecContext(ns.t.Context(), statement)
	Check(ns.t, err)
}

// AwaitDorisNodes waits until the master lists just these pods, given in the order of their names.
func (ns *Namespace) AwaitDorisNodes(login DorisLogin, want string) {
	ns.t.Helper()
	Eventually(ns.t, func() error {
		ctx, cancel := context.WithTimeout(ns.t.Context(), patience/4)
		defer cancel()
		conn, err := doris.Connect(ctx, func(ctx context.Context) (net.Conn, error) { return ns.dialFrontend(ctx, login.Port) }, login.Login, nil)
		if err != nil {
			return err
		}
		defer conn.Close()
		var names []string
		add := func(node doris.Node) {
			name, _, _ := strings.Cut(node.Host, ".")
			names = append(names, strings.TrimPrefix(name, "demo-"))
		}
		frontends, errFrontends := conn.Frontends(ctx)
		for _, f := range frontends {
			add(f.Node)
		}
		backends, err := conn.Backends(ctx)
		for _, b := range backends {
			add(b.Node)
		}
		slices.Sort(names)
		return cmp.Or(errFrontends, err, Differs("the nodes", strings.Join(names, " "), want))
	})
}

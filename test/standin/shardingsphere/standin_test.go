package main

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
)

// files are the contents of files, by path.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// expect takes want as a part of the error, or else as the whole result.
func expect(t *testing.T, got string, err error, want string) {
	t.Helper()
	if err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
		t.Errorf("got %q and the error %v, want %q", got, err, want)
	}
}

func usersOf(p *proxy) string {
	rows, _ := showAuthorityRule(&session{proxy: p}, nil)
	return rows[0][0]
}

func TestBoot(t *testing.T) {
	const ann = "authority: {users: [{user: ann@%, password: a}]}"
	for _, tc := range []struct {
		name    string
		release release
		files   files
		want    string
	}{
		{"the old name still works", v552, files{"server.yaml": ann}, "ann@%"},
		{"the new name hides it", v552, files{"server.yaml": ann, "global.yaml": ""}, "root@%"},
		{"5.3 has only the old name", v532, files{"global.yaml": ann}, "FileNotFound"},
		{"an authority among the rules is dropped", v550, files{"global.yaml": "rules: [!AUTHORITY {users: [{user: ann}]}]"}, "root@%"},
		{"an unknown section", v552, files{"global.yaml": "traffic: {}"}, "property 'traffic'"},
		{"an unknown field", v552, files{"global.yaml": "mode: {overwrite: true}"}, "overwrite"},
		{"a field of a later release", v532, files{"server.yaml": "authority: {users: [{user: a, admin: true}]}"}, "property 'admin'"},
		{"mappings are needed", v552, files{"global.yaml": "authority: {privilege: {type: DATABASE_PERMITTED}}"}, mappingsKey},
		{"a number may be quoted", v552, files{"global.yaml": "props: {kernel-executor-size: '4', unknown: x}"}, "root@%"},
		{"but must be one", v552, files{"global.yaml": "props: {kernel-executor-size: ''}"}, "cannot convert"},
		{"Cluster needs a repository", v552, files{"global.yaml": "mode: {type: Cluster}"}, "MissingRequired"},
		{"etcd needs its jars", v552, files{"global.yaml": "mode: {type: Cluster, repository: {type: Etcd, props: {server-lists: x}}}"}, "vertx"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var users string
			p, err := boot(tc.release, java{conf: tc.files.write(t)})
			if err == nil {
				users = usersOf(p)
			}
			expect(t, users, err, tc.want)
		})
	}
}

func TestQuotedZooKeeperNumbers(t *testing.T) {
	settings := algorithm{"ZooKeeper", properties{"maxRetries": {"3", true}}}
	expect(t, "", startStatistics(v550, settings), "")
	expect(t, "", startStatistics(v552, settings), "ClassCastException")
}

func TestAgent(t *testing.T) {
	const settings = "plugins: {metrics: {Prometheus: {port: 9090}}}"
	for want, tree := range map[string]files{
		":9090":        {"agent.jar": "", "conf/agent.yaml": settings, "plugins/metrics/a-prometheus.jar": ""},
		"":             {"agent.jar": "", "conf/agent.yaml": settings, "plugins/other.jar": ""},
		"FileNotFound": {"agent.jar": "", "plugins/other.jar": ""},
		"zip file":     {"conf/agent.yaml": settings},
	} {
		address, err := loadAgent(filepath.Join(tree.write(t), "agent.jar"))
		expect(t, address, err, want)
	}
}

func TestLogin(t *testing.T) {
	const config = `authority:
  users: [{user: ann, password: a}, {user: bob@127.0.0.1, password: b}, {user: cy@localhost, password: c}, {user: di}]
  privilege: {type: DATABASE_PERMITTED, props: {user-database-mappings: "ann@%=*"}}
props: {proxy-frontend-database-protocol-type: `
	const in = "DATABASE_PERMITTED"
	for _, tc := range []struct{ frontend, user, password, database, want string }{
		{"MySQL", "ann", "a", "mysql", in},
		{"MySQL", "ann", "b", "", "1045"},
		{"MySQL", "ann", "a", "shop", "1049"},
		{"MySQL", "bob", "b", "", in},
		{"MySQL", "bob", "b", "mysql", "1044"},
		{"MySQL", "cy", "c", "", "1045"},
		{"MySQL", "di", "any", "", in},
		{"PostgreSQL", "ann", "a", "postgres", in},
		{"PostgreSQL", "ann", "b", "postgres", "28P01"},
		{"PostgreSQL", "ann", "b", "shop", "3D000"},
		{"PostgreSQL", "bob", "b", "postgres", "28000"},
	} {
		t.Run(fmt.Sprint(tc), func(t *testing.T) {
			p, err := boot(v552, java{conf: files{"global.yaml": config + tc.frontend + "}"}.write(t)})
			if err != nil {
				t.Fatal(err)
			}
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			go func() { _ = p.serve(listener) }()

			var users, provider, props string
			if tc.frontend == "MySQL" {
				connector, _ := mysql.MySQLDriver{}.OpenConnector(fmt.Sprintf("%s:%s@tcp(%s)/%s", tc.user, tc.password, listener.Addr(), tc.database))
				db := sql.OpenDB(connector)
				defer db.Close()
				err = db.QueryRow("SHOW AUTHORITY RULE").Scan(&users, &provider, &props)
			} else {
				var conn *pgx.Conn
				if conn, err = pgx.Connect(t.Context(), fmt.Sprintf("postgres://%s:%s@%s/%s", tc.user, tc.password, listener.Addr(), tc.database)); err == nil {
					defer conn.Close(t.Context())
					err = conn.QueryRow(t.Context(), "show authority rule;", pgx.QueryExecModeSimpleProtocol).Scan(&users, &provider, &props)
				}
			}
			expect(t, provider, err, tc.want)
		})
	}
}

// tree is a repository in memory.
type tree map[string]string

func (m tree) get(node string) (string, bool, error) {
	value, found := m[node]
	return value, found, nil
}

func (m tree) put(node, value string) error {
	for ; node != "/"; node, value = path.Dir(node), m[path.Dir(node)] {
		m[node] = value
	}
	return nil
}

func TestRegistryOutranksTheFile(t *testing.T) {
	for _, tc := range []struct {
		first, second release
		want          string
	}{
		{v532, v532, "ann@% 7"}, {v550, v552, "ann@% 7"}, {v532, v552, "root@% 0"},
	} {
		shared := tree{}
		start := func(r release, name string) *proxy {
			p := &proxy{release: r, registry: &registry{shared, r}}
			if err := p.start(state{authority: &authority{Users: []user{{User: name + "@%"}}}}); err != nil {
				t.Fatal(err)
			}
			return p
		}
		first := &session{proxy: start(tc.first, "ann")}
		_, _, err := first.execute("SET DIST VARIABLE kernel_executor_size = '7'")
		second := start(tc.second, "bob")
		expect(t, usersOf(second)+" "+second.variable("kernel-executor-size"), err, tc.want)
	}
}

func TestOnlyAClusterSharesItsDatabases(t *testing.T) {
	for want, shared := range map[string]*registry{"ds": {tree{}, v552}, "Unknown database": nil} {
		start := func() *session {
			p := &proxy{release: v552, registry: shared}
			must(t, p.start(state{}))
			return &session{proxy: p, database: "shop"}
		}
		first := start()
		for _, sql := range []string{"CREATE DATABASE shop", `REGISTER STORAGE UNIT ds (URL="jdbc:postgresql://127.0.0.1:1/a", USER="a", PASSWORD="a")`} {
			_, _, err := first.execute(sql)
			must(t, err)
		}
		var name string
		_, rows, err := start().execute("SHOW STORAGE UNITS")
		if len(rows) > 0 {
			name = string(rows[0][0])
		}
		expect(t, name, err, want)
	}
}

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// nobody runs the programs when the tests run as root, which the programs refuse.
	nobody   = 65534
	password = "Secret-123"
	// Members have addresses of their own, so they can share a port.
	port = "15432"

	rules = "local all all trust\nhost all omm 127.0.0.0/8 trust\nhost all all all md5\n"
)

var home string

func TestMain(m *testing.M) {
	var err error
	if home, err = os.MkdirTemp("", "standin"); err == nil {
		err = errors.Join(os.Chmod(home, 0o755), install())
	}
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(home)); err != nil {
		log.Fatal(err)
	}
}

// install lays the programs out as in a real GAUSSHOME.
func install() error {
	bin := filepath.Join(home, "bin")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Join(bin, "gaussdb"), ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building the stand-in: %w: %s", err, output)
	}
	errs := []error{os.WriteFile(filepath.Join(home, "user"), []byte("omm"), 0o644)}
	for name := range programs {
		if name != "gaussdb" {
			errs = append(errs, os.Symlink("gaussdb", filepath.Join(bin, name)))
		}
	}
	return errors.Join(errs...)
}

// A member is a data directory with an address, and the server that may run there.
type member struct {
	t              *testing.T
	name, ip, root string
	server         *exec.Cmd
}

func newMember(t *testing.T, name string) *member {
	m := &member{t: t, name: name, ip: fmt.Sprintf("127.%d.%d.%d", 100+rand.N(100), rand.N(256), 100+rand.N(100))}
	m.root = filepath.Join(home, m.ip)
	m.check(os.Mkdir(m.root, 0o700))
	m.own(m.root)
	m.must("gs_initdb", "--nodename=gaussdb", "-E", "UTF8", "--dbcompatibility=PG", "-w", password)
	m.write("pg_hba.conf", rules)
	m.configure()
	t.Cleanup(func() { m.stop(syscall.SIGKILL) })
	return m
}

func (m *member) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%s: %v", m.name, err)
	}
}

func (m *member) own(path string) {
	if os.Geteuid() == 0 {
		m.check(os.Chown(path, nobody, nobody))
	}
}

func (m *member) path(name string) string { return filepath.Join(m.root, "data", name) }

func (m *member) write(name, text string) {
	m.check(os.WriteFile(m.path(name), []byte(text), 0o600))
	m.own(m.path(name))
}

// configure replaces postgresql.conf. A server that runs has loaded it on return.
func (m *member) configure(lines ...string) {
	stamp := fmt.Sprint(rand.Int())
	m.write("postgresql.conf", strings.Join(append([]string{
		"wal_level = hot_standby", "hot_standby = on", "password_encryption_type = 1", "sync_config_strategy = none_node",
		"port = " + port, "listen_addresses = '" + m.ip + "'", "application_name = " + m.name, "test.stamp = " + stamp,
	}, lines...), "\n"))
	if m.server != nil {
		m.must("gs_ctl", "reload")
		m.await("SHOW test.stamp", stamp)
	}
}

func (m *member) channel(to *member) string {
	return fmt.Sprintf("replconninfo1 = 'localhost=%s localport=15433 remotehost=%s remoteport=15433'", m.ip, to.ip)
}

func (m *member) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(home, "bin", args[0]), args[1:]...)
	command.Dir = m.root
	command.Env = []string{"GAUSSHOME=" + home, "LD_LIBRARY_PATH=" + home + "/lib", "PGDATA=" + m.path(""), "PGHOST=" + m.root, "PGPORT=" + port}
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

func (m *member) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(m.t.Context(), 20*time.Second)
	defer cancel()
	output, err := m.command(ctx, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", args, err, output)
	}
	return strings.TrimSpace(string(output)), err
}

func (m *member) must(args ...string) {
	m.t.Helper()
	_, err := m.run(args...)
	m.check(err)
}

// sql runs statements as omm, on the socket.
func (m *member) sql(text string) (string, error) { return m.run("gsql", "-m", "postgres", "-c", text) }

func (m *member) mustSQL(text string) {
	m.t.Helper()
	_, err := m.sql(text)
	m.check(err)
}

func (m *member) await(query, want string) {
	m.t.Helper()
	got, _ := m.sql(query)
	for deadline, tick := time.After(20*time.Second), time.Tick(10*time.Millisecond); got != want; got, _ = m.sql(query) {
		select {
		case <-tick:
		case <-deadline:
			m.t.Fatalf("%s: %s gives %q, want %q", m.name, query, got, want)
		}
	}
}

func (m *member) start(mode string) {
	m.t.Helper()
	m.server = m.command(context.Background(), "gaussdb", "-M", mode)
	m.server.Stderr = m.t.Output()
	m.check(m.server.Start())
	m.await("SELECT 1", "1")
}

func (m *member) stop(signal syscall.Signal) {
	if m.server != nil {
		m.check(m.server.Process.Signal(signal))
		if err := m.server.Wait(); signal != syscall.SIGKILL {
			m.check(err)
		}
		m.server = nil
	}
}

// addOwner makes the role app, which may create tables.
func (m *member) addOwner() {
	m.mustSQL("SET synchronous_commit = local; CREATE ROLE app LOGIN PASSWORD '" + password + "'; GRANT ALL ON SCHEMA public TO app")
}

// connect logs in over TCP with a stock driver.
func (m *member) connect(options string) (*pgx.Conn, error) {
	conn, err := pgx.Connect(m.t.Context(), "sslmode=disable dbname=postgres user=app password="+password+" host="+m.ip+" port="+port+" "+options)
	if err == nil {
		m.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	}
	return conn, err
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

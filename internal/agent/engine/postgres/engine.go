// Package postgres is the engine for PostgreSQL 14 to 18. It finds the server's programs on PATH.
package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

// Superuser is the operating system account that the server runs as, and its role. The role has no
// password, so it is reachable only over the socket, from inside the container.
const Superuser = "postgres"

// agentName marks the agent's own sessions.
const agentName = "dbwright-agent"

// Engine runs PostgreSQL.
type Engine struct {
	// ConfigDir receives the configuration files. It is outside the data, so clones do not carry them.
	ConfigDir string
	// RunDir receives the socket and the private keys.
	RunDir string
	// Memory is the container's share in bytes, or 0 if it has none.
	Memory int64
}

var _ engine.Engine = Engine{}

// Initialize implements engine.Engine. Nothing is synced until the end, since a failure starts afresh.
func (e Engine) Initialize(ctx context.Context, dir string, account api.Account) error {
	err := run(ctx, "initdb", "--pgdata", dir, "--username", Superuser, "--auth-local=peer", "--auth-host=reject",
		"--encoding=UTF8", "--locale=C.UTF-8", "--data-checksums", "--no-sync", "--no-instructions")
	if err != nil {
		return err
	}
	s, err := e.launch(dir, "-c", "listen_addresses=", "-c", "fsync=off", "-c", "huge_pages=off", "-c", "log_line_prefix="+logPrefix)
	if err != nil {
		return err
	}
	err = s.bootstrap(ctx, account)
	s.Stop(ctx, "")
	if err != nil {
		return err
	}
	if s.process.Err() != nil {
		return s.Err()
	}
	return run(ctx, "initdb", "--pgdata", dir, "--sync-only")
}

// Clone implements engine.Engine.
func (e Engine) Clone(ctx context.Context, dir string, config engine.Config) error {
	files, _ := e.render(config)
	if err := write(files); err != nil {
		return err
	}
	// Under the member's own name, the copy's WAL stream would count towards the quorum.
	source := e.conninfo(config.Upstream, "clone of "+config.Member)
	return run(ctx, "pg_basebackup", "--pgdata", dir, "--dbname", source, "--slot", slotName(config.Member),
		"--wal-method=stream", "--checkpoint=fast", "--no-manifest", "--no-password")
}

// SystemID implements engine.Engine. The identifier is the first field of the control file in every
// version, so it can be read even from an image that cannot run the data.
func (Engine) SystemID(dir string) (string, error) {
	control, err := os.Open(filepath.Join(dir, "global", "pg_control"))
	if err != nil {
		return "", err
	}
	defer control.Close()
	var id uint64
	if err := binary.Read(control, binary.NativeEndian, &id); err != nil {
		return "", fmt.Errorf("reading %s: %w", control.Name(), err)
	}
	return strconv.FormatUint(id, 10), nil
}

// Start implements engine.Engine.
func (e Engine) Start(dir string, config engine.Config) (engine.Server, error) {
	if err := checkVersion(dir); err != nil {
		return nil, err
	}
	if err := e.dropOverrides(dir); err != nil {
		return nil, err
	}
	files, stamp := e.render(config)
	if config.Role == api.Standby {
		if err := removeStrayHistory(dir); err != nil {
			return nil, err
		}
		files = append(files, file{filepath.Join(dir, "standby.signal"), ""})
	}
	if err := write(files); err != nil {
		return nil, err
	}
	// The kubelet opens a volume to its fsGroup at each mount, and the server refuses that.
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	s, err := e.launch(dir, "-c", "config_file="+filepath.Join(e.ConfigDir, api.SettingsFile))
	if err != nil {
		return nil, err
	}
	s.role, s.stamp, s.altered = config.Role, stamp, lastAltered(dir)
	s.gated.Store(config.Role == api.Standby) // A primary's checkpointer may not have read the setting yet.
	return s, nil
}

func (e Engine) launch(dir string, args ...string) (*server, error) {
	// Process ids repeat in a new container, so an old lock file may name a live process. The agent's
	// lock on the volume does the job instead.
	for _, lock := range []string{filepath.Join(dir, "postmaster.pid"), filepath.Join(e.RunDir, fmt.Sprintf(".s.PGSQL.%d.lock", api.SQLPort))} {
		if err := os.Remove(lock); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	s := &server{engine: e, dir: dir, pulse: make(chan *pgx.Conn, 1)}
	s.pulse <- nil
	var err error
	s.process, err = proc.Start(s.log.add, "postgres", append([]string{"-D", dir, "-k", e.RunDir, "-p", strconv.Itoa(api.SQLPort)}, args...)...)
	return s, err
}

// localConfig describes a superuser session that waits for no standby, trusts no schema that the
// application can write to, and logs no statement, as one may hold a password.
func (e Engine) localConfig(database string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig("sslmode=disable")
	if err != nil {
		return nil, err
	}
	config.Host, config.Port, config.User, config.Database = e.RunDir, api.SQLPort, Superuser, database
	config.RuntimeParams = map[string]string{
		"application_name":        agentName,
		"synchronous_commit":      "local",
		"search_path":             "pg_catalog",
		"log_statement":           "none",
		"log_min_error_statement": "panic",
	}
	return config, nil
}

func (e Engine) connect(ctx context.Context, database string) (*pgx.Conn, error) {
	config, err := e.localConfig(database)
	if err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, config)
}

// reuse returns conn if it is open, and else a new session.
func (e Engine) reuse(ctx context.Context, conn *pgx.Conn) (*pgx.Conn, error) {
	if conn != nil && !conn.IsClosed() {
		return conn, nil
	}
	return e.connect(ctx, "postgres")
}

// run runs one of the server's tools, and gives its own explanation if it fails.
func run(ctx context.Context, tool string, args ...string) error {
	var log serverLog
	if err := proc.Run(ctx, log.add, tool, args...); err != nil {
		return log.explain(tool, err)
	}
	return nil
}

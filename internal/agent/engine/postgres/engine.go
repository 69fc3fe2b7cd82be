// Package postgres is the engine for PostgreSQL 14 to 18. It finds the server's programs on PATH.
package postgres

import (
	"context"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// Superuser is the operating system account that the server runs as, and its role. The role has no
// password, so it is reachable only over the socket, from inside the container.
const Superuser = "postgres"

// standbyFile has a server start as a standby.
const standbyFile = "standby.signal"

var release = postmaster.NewRelease("PostgreSQL", "postgres", `\(PostgreSQL\) (\d+)`, "PG_VERSION")

// Engine runs PostgreSQL.
type Engine struct {
	// ConfigDir receives the configuration files. It is outside the data, so clones do not carry them.
	ConfigDir string
	// RunDir receives the socket and the private keys.
	RunDir string
	// Memory is the container's share in bytes, or 0 if it has none.
	Memory int64
	// Listen is the addresses on which the server takes connections.
	Listen string
	// Setup tells what Initialize and Recover configure their servers with.
	Setup postmaster.Setup
}

var _ engine.Engine = Engine{}

// Initialize implements engine.Engine. Nothing is synced until the end, since a failure starts afresh.
func (e Engine) Initialize(ctx context.Context, dir string, account api.Account) error {
	if err := e.initdb(ctx, dir); err != nil {
		return err
	}
	if err := e.sorting().Record(dir); err != nil {
		return err
	}
	if err := e.fill(ctx, dir, account); err != nil {
		return err
	}
	return seal(ctx, dir)
}

// SystemID implements engine.Engine.
func (Engine) SystemID(dir string) (string, error) { return postmaster.SystemID(dir) }

// CleanEnd implements engine.Engine.
func (Engine) CleanEnd(ctx context.Context, dir string) (api.LSN, error) {
	return postmaster.CleanEnd(ctx, dir, "pg_wal")
}

// Start implements engine.Engine.
func (e Engine) Start(dir string, config engine.Config) (engine.Server, error) {
	if err := checkImage(dir); err != nil {
		return nil, err
	}
	if err := tablespace.Prepare(dir); err != nil {
		return nil, err
	}
	return e.sorting().Start(dir, config, e.start)
}

func (e Engine) start(dir string, config engine.Config) (engine.Server, error) {
	if err := dropOverrides(dir, e.owned(config)); err != nil {
		return nil, err
	}
	files, stamp := e.render(config)
	restarts, args := postmaster.NewRestarts(dir, pendingQuery, config, limits.In(files[len(files)-1].Content))
	if config.Role == api.Standby {
		if err := removeStrayHistory(dir); err != nil {
			return nil, err
		}
		files = append(files, conf.File{Path: filepath.Join(dir, standbyFile)})
	} else if err := postmaster.Remove(dir, standbyFile); err != nil {
		return nil, err
	}
	if err := conf.Write(files...); err != nil {
		return nil, err
	}
	s, err := e.launch(dir, append(args, "-c", "config_file="+filepath.Join(e.ConfigDir, api.SettingsFile))...)
	if err != nil {
		return nil, err
	}
	s.role, s.stamp, s.altered = config.Role, stamp, lastAltered(dir)
	s.noteUpstream(config.Upstream)
	s.restarts, s.owned = restarts, e.owned(config)
	s.gated.Store(config.Role == api.Standby) // A primary's checkpointer may not have read the setting yet.
	return s, nil
}

func (e Engine) launch(dir string, args ...string) (s *server, err error) {
	s = &server{engine: e, dir: dir}
	s.Server, err = postmaster.Launch(e.socket(), &s.log, dir, exec.Command("postgres", append([]string{"-p", strconv.Itoa(api.SQLPort)}, args...)...))
	return s, err
}

func (e Engine) socket() postmaster.Socket {
	return postmaster.Socket{Dir: e.RunDir, Port: api.SQLPort, User: Superuser, Settings: sessionSettings()}
}

func run(ctx context.Context, tool string, args ...string) error {
	return postmaster.Run(ctx, &serverLog{}, exec.Command(tool, args...))
}

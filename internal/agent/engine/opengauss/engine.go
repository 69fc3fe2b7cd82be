// Package opengauss is the engine for openGauss 5 and 6. It finds the server's programs on PATH, and expects
// GAUSSHOME, GAUSSLOG and LD_LIBRARY_PATH to be set. docs/engines.md lists what it relies on.
package opengauss

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// Superuser is the operating system account that the server runs as, and its initial role. The role is
// trusted on the socket, and in a replication connection that shows a member's certificate.
const Superuser = "omm"

// nodeName is the same on every member, since the catalogs hold it.
const nodeName = "gaussdb"

const loopback = "127.0.0.1"

// Engine runs openGauss.
type Engine struct {
	// RunDir receives the sockets and the private keys.
	RunDir string
	// Memory is the container's share in bytes, or 0 if it has none.
	Memory int64
	// Address is this member's IP, and Listen the addresses on which its server takes connections.
	Address, Listen string
	// Setup tells what Initialize and Recover configure their servers with.
	Setup postmaster.Setup
}

var _ engine.Engine = Engine{}

// Initialize implements engine.Engine.
func (e Engine) Initialize(ctx context.Context, dir string, account api.Account) error {
	if err := checkNames(account); err != nil {
		return err
	}
	if err := e.initdb(ctx, dir); err != nil {
		return err
	}
	if err := recordVersion(dir); err != nil {
		return err
	}
	if err := cmp.Or(checkImage(dir), e.sorting().Record(dir)); err != nil {
		return err
	}
	if err := e.fill(ctx, dir, account); err != nil {
		return err
	}
	return seal(dir)
}

func (e Engine) initdb(ctx context.Context, dir string) error {
	// gsql serves no superuser that lacks a password. It never asks for this one, so nobody keeps it.
	password := conf.File{Path: filepath.Join(e.RunDir, "password"), Content: "Aa1#" + rand.Text() + "\n"}
	if err := conf.Write(password); err != nil {
		return err
	}
	defer os.Remove(password.Path)
	// Without the last flag databases imitate Oracle, where an empty string is NULL.
	return run(ctx, "gs_initdb", "-D", dir, "--nodename="+nodeName, "-U", Superuser, "--pwfile="+password.Path,
		"-E", "UTF8", "--no-locale", "--dbcompatibility=PG")
}

// Clone implements engine.Engine.
func (e Engine) Clone(ctx context.Context, dir string, config engine.Config, primary engine.Tunnel) error {
	return e.build(ctx, dir, config, primary, "full")
}

// Rewind implements engine.Engine. An incremental build has no dry run.
func (e Engine) Rewind(ctx context.Context, dir string, config engine.Config, primary engine.Tunnel, commit func() error) error {
	if err := release.Check(dir); err != nil {
		return err
	}
	if err := tablespace.Prepare(dir); err != nil {
		return err
	}
	trial, err := primary(ctx) // While it cannot be reached, the data stays fit for an election.
	if err != nil {
		return err
	}
	if err := cmp.Or(trial.Close(), commit()); err != nil {
		return err
	}
	return e.build(ctx, dir, config, primary, "incremental")
}

// build copies from the one peer that the configuration lists, and starts no server. It goes through the
// tunnel, as gs_ctl never asks for TLS.
func (e Engine) build(ctx context.Context, dir string, config engine.Config, primary engine.Tunnel, mode string) error {
	sockets := filepath.Join(e.RunDir, "primary")
	stop, err := forward(ctx, sockets, primary)
	if err != nil {
		return err
	}
	defer stop()
	source := e.socket()
	if source.Dir = sockets; mode == "full" {
		if err := clearLocations(ctx, source); err != nil {
			return err
		}
	}
	// A link's host cannot begin with a slash. It ends at a space and is pasted into a connection string, where
	// a tab ends it too, and the last value counts.
	files, _ := e.render(dir, config, links{e.link("socket\thost="+sockets, api.ReplicationPort)})
	// gs_ctl would stop whatever process an old lock file names.
	if err := errors.Join(conf.Write(files...), postmaster.Remove(dir, "postmaster.pid", "gs_build.pid")); err != nil {
		return err
	}
	cmd := exec.Command("gs_ctl", "build", "-D", dir, "-b", mode, "-M", "standby", "-q")
	settings := postmaster.SessionSettings()
	delete(settings, "default_transaction_isolation") // The server takes no space in an option.
	cmd.Env = append(os.Environ(), "PGOPTIONS="+postmaster.Options(settings))
	if err := postmaster.Run(ctx, &toolLog{tool: "gs_ctl"}, cmd); err != nil {
		return err
	}
	return tablespace.Sync(dir) // An incremental build syncs only the log.
}

// SystemID implements engine.Engine.
func (Engine) SystemID(dir string) (string, error) { return postmaster.SystemID(dir) }

// CleanEnd implements engine.Engine.
func (Engine) CleanEnd(ctx context.Context, dir string) (api.LSN, error) {
	return postmaster.CleanEnd(ctx, dir, "pg_xlog")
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
	// A promotion that was cut short leaves these, and a build copies them. The term is then the log's own.
	if err := postmaster.Remove(dir, failoverFile, termFile, "disable_conn_file"); err != nil {
		return nil, err
	}
	s, err := e.launch(dir, config, "-M", string(config.Role))
	if err != nil {
		return nil, err
	}
	s.gated.Store(config.Role == api.Standby)
	return s, nil
}

func (e Engine) launch(dir string, config engine.Config, args ...string) (s *server, err error) {
	s = &server{engine: e, dir: dir, role: config.Role}
	s.adopt(config)
	if err := conf.Write(s.files...); err != nil {
		return nil, err
	}
	var held []string
	s.restarts, held = postmaster.NewRestarts(dir, pendingQuery, config, s.limits())
	s.Server, err = postmaster.Launch(e.socket(), &s.log, dir, e.command(append(args, held...)...))
	return s, err
}

// private returns the engine for a server that only the agent needs to reach.
func (e Engine) private() Engine {
	e.Address, e.Listen = loopback, loopback
	return e
}

// socket is that of the replication port, for whose sessions the server keeps memory in reserve.
func (e Engine) socket() postmaster.Socket {
	return postmaster.Socket{
		Dir: e.RunDir, Port: api.ReplicationPort, User: Superuser, Mode: pgx.QueryExecModeSimpleProtocol,
		Settings: map[string]string{"session_timeout": "0"},
	}
}

// command runs the server. Only the environment can give its receiver the member's certificate.
func (e Engine) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gaussdb", args...)
	cmd.Env = append(os.Environ(), "PGSSLMODE=verify-ca", "PGSSLROOTCERT="+e.secret(api.ServerTrustFile),
		"PGSSLCERT="+e.secret(memberPair), "PGSSLKEY="+e.secret(memberPair))
	return cmd
}

func run(ctx context.Context, tool string, args ...string) error {
	return postmaster.Run(ctx, &toolLog{tool: tool}, exec.Command(tool, args...))
}

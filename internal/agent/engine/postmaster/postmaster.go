// Package postmaster holds what openGauss has kept from PostgreSQL: how a server is started, signalled
// and queried.
package postmaster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/proc"
)

// abortGrace is how long an immediate shutdown may take before the server is killed.
const abortGrace = time.Second

// Log reads a program's output.
type Log interface {
	Add(line string)
	// Complaint returns what the output says of a failure, if anything.
	Complaint() string
}

// Server is a running server, and the agent's sessions with it. It is most of an engine.Process.
type Server struct {
	Socket
	program string
	process *proc.Process
	log     Log
	conn    *pgx.Conn
	// pulse holds the session for pings, or nil, while no ping has it.
	pulse chan *pgx.Conn

	holding sync.Mutex
	// held means that the server's first process has been stopped, and ending that it may not be any more.
	held, ending bool
}

// Launch starts a server on the data in dir. The command need name neither that nor the socket.
func Launch(socket Socket, log Log, dir string, cmd *exec.Cmd) (*Server, error) {
	// Process ids repeat in a new container, so an old lock file may name a live process. The agent's
	// lock on the volume does the job instead.
	locks, _ := fs.Glob(os.DirFS(socket.Dir), ".s.PGSQL.*.lock")
	if err := errors.Join(Remove(socket.Dir, locks...), Remove(dir, "postmaster.pid")); err != nil {
		return nil, err
	}
	// The kubelet opens a volume to its fsGroup at each mount, and the server refuses that.
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	// The server inherits this. A reload that came before its own handler would otherwise kill it.
	signal.Ignore(syscall.SIGHUP)
	s := &Server{Socket: socket, program: cmd.Args[0], log: log, pulse: make(chan *pgx.Conn, 1)}
	s.pulse <- nil
	var err error
	cmd.Args = slices.Insert(cmd.Args, 1, "-D", dir, "-k", socket.Dir)
	s.process, err = proc.Start(log.Add, cmd)
	return s, err
}

// Signal signals the server, if it still runs.
func (s *Server) Signal(sig syscall.Signal) { s.process.Signal(sig) }

// SignalThread signals one of the server's threads, and reports whether it has one of that name.
func (s *Server) SignalThread(name string, sig syscall.Signal) bool {
	return s.process.SignalThread(name, sig)
}

// Reload has the server read its files again. A signal also reaches one that accepts no session.
func (s *Server) Reload() { s.Signal(syscall.SIGHUP) }

// Hold implements engine.Process. It stops the process that takes connections, which the kernel then queues.
func (s *Server) Hold(held bool) {
	s.holding.Lock()
	defer s.holding.Unlock()
	switch {
	case held == s.held || s.ending:
		return
	case held:
		s.Signal(syscall.SIGSTOP)
	default:
		s.Signal(syscall.SIGCONT)
	}
	s.held = held
}

// Held reports whether the server is being held.
func (s *Server) Held() bool {
	s.holding.Lock()
	defer s.holding.Unlock()
	return s.held
}

// end sends a signal that stops the server. One that is held finds it before any connection.
func (s *Server) end(sig syscall.Signal) {
	s.holding.Lock()
	defer s.holding.Unlock()
	s.Signal(sig)
	if s.ending = true; s.held {
		s.Signal(syscall.SIGCONT)
	}
}

// Shutdown stops the server, cleanly until ctx ends and abruptly then. It returns nil after a clean stop.
func (s *Server) Shutdown(ctx context.Context) error {
	if s.conn != nil {
		_ = s.conn.Close(ctx)
	}
	s.end(syscall.SIGINT)
	defer context.AfterFunc(ctx, s.Abort)()
	if <-s.Exited(); s.process.Err() != nil {
		return s.Err()
	}
	return nil
}

// Abort implements engine.Process.
func (s *Server) Abort() {
	s.end(syscall.SIGQUIT)
	time.AfterFunc(abortGrace, func() { s.process.Signal(syscall.SIGKILL) })
}

// Exited implements engine.Process.
func (s *Server) Exited() <-chan struct{} { return s.process.Exited() }

// Err implements engine.Process.
func (s *Server) Err() error { return Explain(s.log, s.program, s.process.Err()) }

// Run runs one of a server's tools, and gives its own explanation if it fails.
func Run(ctx context.Context, log Log, cmd *exec.Cmd) error {
	if err := proc.RunCommand(ctx, log.Add, cmd); err != nil {
		return Explain(log, cmd.Args[0], err)
	}
	return nil
}

// Explain returns a program's own words for its exit, if it left any.
func Explain(log Log, program string, exit error) error {
	if complaint := log.Complaint(); complaint != "" {
		return errors.New(complaint)
	}
	return fmt.Errorf("%s: %w", program, cmp.Or(exit, errors.New("shut down")))
}

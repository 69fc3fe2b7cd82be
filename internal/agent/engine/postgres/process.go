package postgres

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const (
	tooManyConnections = "53300"
	cannotConnectNow   = "57P03"

	// senderGrace is how long a switchover waits for the standbys that are not its target.
	senderGrace = 100 * time.Millisecond
	// abortGrace is how long an immediate shutdown may take before the server is killed.
	abortGrace = time.Second
)

func (s *server) Ping(ctx context.Context) (err error) {
	var conn *pgx.Conn
	select {
	case conn = <-s.pulse:
		defer func() { s.pulse <- conn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if conn, err = s.engine.reuse(ctx, conn); err == nil {
		return conn.Ping(ctx)
	}
	if refusedWith(err, tooManyConnections) {
		return nil // A busy server is alive.
	}
	return err
}

func refusedWith(err error, code string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == code
}

func (s *server) Knock(ctx context.Context) {
	if conn, err := s.engine.connect(ctx, "postgres"); err == nil {
		_ = conn.Close(ctx)
	}
}

func (s *server) Mark(ctx context.Context) (position api.LSN, err error) {
	// It is the checkpointer that tells backends to start waiting for standbys.
	if !s.gated.Load() {
		if err := s.Checkpoint(ctx); err != nil {
			return 0, err
		}
	}
	conn, err := s.engine.connect(ctx, "postgres")
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT (pg_logical_emit_message(true, 'dbwright', '') - '0/0')::bigint").Scan(&position)
	return position, err
}

func (s *server) Checkpoint(ctx context.Context) error {
	conn, err := s.engine.connect(ctx, "postgres")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "CHECKPOINT")
	return err
}

func (s *server) Stop(ctx context.Context, successor string) {
	if successor != "" {
		// A fast shutdown waits for every standby, even a frozen one.
		go s.dismiss(s.sendersBut(ctx, successor))
	}
	if s.conn != nil {
		_ = s.conn.Close(ctx)
	}
	s.process.Signal(syscall.SIGINT)
	defer context.AfterFunc(ctx, s.Abort)()
	<-s.Exited()
}

// dismiss keeps signalling these senders until the server has gone. After the first signal, one whose
// socket is full still waits to send its farewell.
func (s *server) dismiss(senders []int) {
	for len(senders) > 0 {
		select {
		case <-time.After(senderGrace):
			senders = slices.DeleteFunc(senders, func(pid int) bool { return syscall.Kill(pid, syscall.SIGTERM) != nil })
		case <-s.Exited():
			return
		}
	}
}

// sendersBut returns the processes that serve other standbys and clones, as far as the server tells.
func (s *server) sendersBut(ctx context.Context, standby string) []int {
	conn, err := s.session(ctx)
	if err != nil {
		return nil
	}
	rows, _ := conn.Query(ctx, "SELECT pid FROM pg_stat_replication WHERE usename = $1 AND application_name <> $2", api.MemberName, standby)
	pids, _ := pgx.CollectRows(rows, pgx.RowTo[int])
	return pids
}

func (s *server) Abort() {
	s.process.Signal(syscall.SIGQUIT)
	time.AfterFunc(abortGrace, func() { s.process.Signal(syscall.SIGKILL) })
}

func (s *server) Exited() <-chan struct{} { return s.process.Exited() }

func (s *server) Err() error { return s.log.explain("postgres", s.process.Err()) }

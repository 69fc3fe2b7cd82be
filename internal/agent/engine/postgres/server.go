package postgres

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

var errWrongRole = errors.New("the server is not in the role that it was given")

// server is a running postmaster, and the agent's session with it.
type server struct {
	engine  Engine
	process *proc.Process
	log     serverLog
	role    api.Role
	stamp   string
	conn    *pgx.Conn
	// receiver is the id of the WAL receiver that streamed at the last look.
	receiver int
}

func (s *server) Configure(config engine.Config) error {
	files, stamp := s.engine.render(config)
	if stamp == s.stamp {
		return nil
	}
	if err := write(files); err != nil {
		return err
	}
	// A signal also reaches a standby that accepts no session until it has found its primary.
	s.process.Signal(syscall.SIGHUP)
	s.stamp = stamp
	return nil
}

func (s *server) Observe(ctx context.Context) (engine.State, error) {
	var state engine.State
	err := s.query(ctx, &state)
	if state.Receiving || err == nil && s.role == api.Primary {
		s.log.forget()
	}
	state.Complaint, state.Stranded = s.log.summary()
	if errors.Is(err, errWrongRole) {
		state.Complaint = err.Error()
	}
	return state, err
}

func (s *server) query(ctx context.Context, state *engine.State) error {
	conn, err := s.session(ctx)
	if err != nil {
		return err
	}
	var (
		stamp      string
		recovering bool
		receiver   int
	)
	// A receiver that is stuck, on its disk for one, cannot notice its own time-out.
	err = conn.QueryRow(ctx, `
		SELECT current_setting($1), pg_is_in_recovery(),
		       coalesce((SELECT pid FROM pg_stat_wal_receiver WHERE status = 'streaming'
		                 AND last_msg_receipt_time > now() - current_setting('wal_receiver_timeout')::interval), 0)`,
		stampSetting).Scan(&stamp, &recovering, &receiver)
	if err != nil {
		return err
	}
	if recovering != (s.role == api.Standby) {
		return errWrongRole
	}
	state.Configured = stamp == s.stamp
	// A receiver that the primary is about to refuse says "streaming" for an instant, so look twice.
	state.Receiving, s.receiver = receiver != 0 && receiver == s.receiver, receiver
	if s.role == api.Standby {
		return nil
	}
	rows, _ := conn.Query(ctx, `
		SELECT application_name, (flush_lsn - '0/0')::bigint FROM pg_stat_replication
		WHERE usename = $1 AND state = 'streaming' AND flush_lsn IS NOT NULL ORDER BY 1`, api.MemberName)
	state.Followers, err = pgx.CollectRows(rows, pgx.RowToStructByPos[engine.Follower])
	return err
}

// Mark checkpoints, because it is the checkpointer that tells backends to start waiting for standbys.
func (s *server) Mark(ctx context.Context) (position engine.Position, err error) {
	conn, err := s.engine.connect(ctx, "postgres")
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "CHECKPOINT"); err != nil {
		return 0, err
	}
	err = conn.QueryRow(ctx, "SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint").Scan(&position)
	return position, err
}

func (s *server) Stop(ctx context.Context) {
	if s.conn != nil {
		_ = s.conn.Close(ctx)
	}
	s.process.Signal(syscall.SIGINT)
	select {
	case <-s.Exited():
		return
	case <-ctx.Done():
	}
	s.process.Signal(syscall.SIGQUIT)
	defer time.AfterFunc(5*time.Second, func() { s.process.Signal(syscall.SIGKILL) }).Stop()
	<-s.Exited()
}

func (s *server) Exited() <-chan struct{} { return s.process.Exited() }

func (s *server) Err() error { return s.log.explain("postgres", s.process.Err()) }

// session returns the agent's connection, which it keeps so that a full server cannot lock it out.
func (s *server) session(ctx context.Context) (*pgx.Conn, error) {
	if s.conn == nil || s.conn.IsClosed() {
		conn, err := s.engine.connect(ctx, "postgres")
		if err != nil {
			return nil, err
		}
		s.conn = conn
	}
	return s.conn, nil
}

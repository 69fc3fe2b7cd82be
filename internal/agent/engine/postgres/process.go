package postgres

import (
	"context"
	"slices"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// senderGrace is how long a switchover waits for the standbys that are not its target.
const senderGrace = 100 * time.Millisecond

func (s *server) Mark(ctx context.Context) (position api.LSN, err error) {
	// It is the checkpointer that tells backends to start waiting for standbys.
	if !s.gated.Load() {
		if err := s.Checkpoint(ctx); err != nil {
			return 0, err
		}
	}
	err = s.With(ctx, postmaster.AdminDatabase, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "SELECT (pg_logical_emit_message(true, 'dbwright', '') - '0/0')::bigint").Scan(&position)
	})
	return position, err
}

func (s *server) Stop(ctx context.Context, successor string) {
	if successor != "" {
		// A fast shutdown waits for every standby, even a frozen one.
		go s.dismiss(s.sendersBut(ctx, successor))
	}
	_ = s.Shutdown(ctx)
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
	conn, err := s.Session(ctx)
	if err != nil {
		return nil
	}
	rows, _ := conn.Query(ctx, "SELECT pid FROM pg_stat_replication WHERE usename = $1 AND application_name <> $2", api.MemberName, standby)
	pids, _ := pgx.CollectRows(rows, pgx.RowTo[int])
	return pids
}

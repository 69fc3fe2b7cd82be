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

// senderGrace is how long a shutdown waits for the senders that it does not need.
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
	if s.role == api.Primary {
		// A fast shutdown waits until every sender's client has confirmed all, which some never do.
		go s.dismiss(s.needless(ctx, successor))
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

// needless returns the senders that a shutdown need not wait for, as far as the server tells: all but the
// successor's or, with none named, the standbys'. Only the name of a clone or a backup has a space.
func (s *server) needless(ctx context.Context, successor string) []int {
	conn, err := s.Session(ctx)
	if err != nil {
		return nil
	}
	rows, _ := conn.Query(ctx, `SELECT pid FROM pg_stat_replication
		WHERE NOT coalesce(usename = $1 AND (application_name = $2 OR $2 = '' AND application_name NOT LIKE '% %'), false)`, api.MemberName, successor)
	pids, _ := pgx.CollectRows(rows, pgx.RowTo[int])
	return pids
}

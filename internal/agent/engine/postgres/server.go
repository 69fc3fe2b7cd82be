package postgres

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// server is a running postmaster, and the agent's sessions with it.
type server struct {
	*postmaster.Server
	engine Engine
	dir    string
	log    serverLog
	role   api.Role
	stamp  string
	// gated means that synchronous_standby_names has never been empty in this run.
	gated    atomic.Bool
	restarts *postmaster.Restarts

	// owned are the settings that ALTER SYSTEM may not change.
	owned []string
	// altered is when ALTER SYSTEM last wrote its file, as far as has been dealt with.
	altered time.Time
	// receiver is the id of the WAL receiver that streamed at the last look.
	receiver int
	// resisting is when a fence first met what only a restart may cure.
	resisting time.Time

	// detached is since when it has had no upstream.
	detached time.Time
	// attached means that the server has had an upstream in this run, and logRead that its log has been looked at.
	attached, logRead bool
	// mute means that the last look found it so, and told is the end of the log that a fence then read.
	mute atomic.Bool
	told api.LSN
}

func (s *server) Configure(config engine.Config) error {
	files, stamp := s.engine.render(config)
	if stamp == s.stamp {
		return nil
	}
	s.noteUpstream(config.Upstream)
	if standbyNames(config) == "" {
		s.gated.Store(false)
	}
	if err := conf.Write(files...); err != nil {
		return err
	}
	s.Reload()
	s.stamp, s.owned = stamp, s.engine.owned(config)
	s.restarts.Want(config.Parameters, limits.In(files[len(files)-1].Content))
	return nil
}

func (s *server) Err() error {
	if s.log.locationMade.Load() {
		return errLocationMade
	}
	return s.restarts.Explain(s.role, s.Server.Err())
}

func (s *server) Observe(ctx context.Context) (engine.State, error) {
	if s.log.outgrown.Load() {
		s.Abort() // Its replay has paused for good.
	}
	var state engine.State
	err := s.query(ctx, &state)
	switch {
	case err == nil:
		s.mute.Store(false)
		state.Configured = s.undoOverrides(ctx) && state.Configured
	case s.role == api.Standby && postmaster.NotReady(err):
		err = s.diagnose(&state, err)
	}
	if state.Receiving || err == nil && s.role == api.Primary {
		s.log.Forget()
		s.log.stranded.Store(false)
	}
	state.Complaint, state.Stranded = s.log.Explain(err), s.log.stranded.Load()
	state.Starved = state.Starved && !state.Receiving && !strings.Contains(state.Complaint, "could not connect to the primary server")
	return state, err
}

func (s *server) query(ctx context.Context, state *engine.State) error {
	conn, err := s.Session(ctx)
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
		       (CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END - '0/0')::bigint,
		       (SELECT redo_lsn - '0/0' FROM pg_control_checkpoint())::bigint,
		       coalesce((SELECT pid FROM pg_stat_wal_receiver WHERE status = 'streaming'
		                 AND now() - last_msg_receipt_time < coalesce(nullif(current_setting('wal_receiver_timeout'), '0'), '1y')::interval), 0),
		       EXISTS (SELECT FROM pg_stat_activity WHERE wait_event IN ('RecoveryRetrieveRetryInterval', 'RecoveryWalStream'))`,
		conf.StampSetting).Scan(&stamp, &recovering, &state.End, &state.Redo, &receiver, &state.Starved)
	if err != nil {
		return err
	}
	if recovering != (s.role == api.Standby) {
		return postmaster.ErrWrongRole
	}
	if err := s.restarts.Observe(ctx, conn, s.role, state); err != nil {
		return err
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

package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

const (
	// fencePatience is how long a receiver may ignore a fence before the server is restarted.
	fencePatience = 3 * time.Second
	promotionPoll = 2 * time.Millisecond
	// settleAfter keeps a new primary's first checkpoint out of the outage.
	settleAfter = time.Second

	endSessions = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE backend_type = 'client backend' AND application_name <> '` + postmaster.AgentName + `'`
)

// recovery is what a standby's startup process and receiver are doing.
type recovery struct {
	// idle means that the startup process has found no source of WAL, and sleeps. It reads its
	// configuration before it looks again, so with no upstream there it starts no receiver.
	idle, blocked      bool
	receiver           int
	received, replayed api.LSN
}

func (s *server) Fence(ctx context.Context) (none engine.End, _ error) {
	if s.mute.Load() {
		return s.fenceMute()
	}
	conn, err := s.Session(ctx)
	if err != nil {
		return none, err
	}
	r, err := readRecovery(ctx, conn)
	if err != nil {
		return none, err
	}
	// While replay is blocked the configuration goes unread, and the receiver still acknowledges commits.
	if r.blocked {
		if _, err := conn.Exec(ctx, endSessions+"; SELECT pg_wal_replay_resume()"); err != nil {
			return none, err
		}
	}
	if r.receiver != 0 {
		_ = syscall.Kill(r.receiver, syscall.SIGTERM)
		return none, s.resist()
	}
	if !r.idle {
		return none, nil
	}

	// This new session passes through the postmaster, which has therefore signalled the startup process.
	position, err := s.identify(ctx)
	if err != nil {
		return none, err
	}
	if r, err = readRecovery(ctx, conn); err != nil || !r.idle || r.receiver != 0 {
		return none, err
	}
	if position.LSN < r.received {
		return none, s.resist() // What was received is of a timeline that replay has yet to enter.
	}
	// A promotion would take for its parent a timeline that the server has heard of but never reached.
	if stray, err := strayHistory(s.dir, fork.hasRecord); err != nil || len(stray) > 0 {
		return none, cmp.Or(err, engine.ErrRestart)
	}
	s.resisting = time.Time{}
	return engine.End{Position: position, Whole: r.replayed}, nil
}

func (s *server) resist() error {
	if s.resisting.IsZero() {
		s.resisting = time.Now()
	}
	if time.Since(s.resisting) > fencePatience {
		return engine.ErrRestart
	}
	return nil
}

func readRecovery(ctx context.Context, conn *pgx.Conn) (r recovery, _ error) {
	err := conn.QueryRow(ctx, `
		SELECT coalesce(wait_event = 'RecoveryRetrieveRetryInterval', false),
		       coalesce(wait_event_type IN ('Lock', 'BufferPin') OR wait_event LIKE 'RecoveryConflict%', false) OR pg_is_wal_replay_paused(),
		       coalesce((SELECT pid FROM pg_stat_activity WHERE backend_type = 'walreceiver'), 0),
		       coalesce(pg_last_wal_receive_lsn() - '0/0', 0)::bigint, (pg_last_wal_replay_lsn() - '0/0')::bigint
		FROM pg_stat_activity WHERE backend_type = 'startup'`).Scan(&r.idle, &r.blocked, &r.receiver, &r.received, &r.replayed)
	return r, err
}

// identify returns the timeline that replay is on, and the end of the log on it. No SQL function tells
// the first, and a restarted standby has no receive position for the second.
func (s *server) identify(ctx context.Context) (position api.Position, _ error) {
	config, err := s.Config(postmaster.AdminDatabase)
	if err != nil {
		return position, err
	}
	config.RuntimeParams["replication"] = "true"
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return position, err
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, "IDENTIFY_SYSTEM").ReadAll()
	if err != nil {
		return position, err
	}
	row := results[0].Rows[0]
	epoch, errEpoch := strconv.ParseInt(string(row[1]), 10, 64)
	lsn, errLSN := postmaster.ParseLSN(string(row[2]))
	return api.Position{Epoch: epoch, LSN: lsn}, errors.Join(errEpoch, errLSN)
}

func (s *server) Promote(ctx context.Context, epoch int64) error {
	if err := fillHistory(s.dir, epoch); err != nil {
		return err
	}
	conn, err := s.askPromotion(ctx)
	if err != nil {
		return err
	}
	for recovering := true; recovering; {
		time.Sleep(promotionPoll)
		if err := conn.QueryRow(ctx, "SELECT pg_is_in_recovery()").Scan(&recovering); err != nil {
			return err
		}
	}
	s.role = api.Primary
	if timeline, err := currentTimeline(ctx, conn); err != nil || timeline != epoch {
		return cmp.Or(err, fmt.Errorf("the server was promoted to timeline %d in epoch %d", timeline, epoch))
	}
	if history, err := readHistory(s.dir, epoch); err != nil || len(history) == 0 || history[len(history)-1].LSN < s.told {
		return cmp.Or(err, errors.New("the server has replayed less than its log was read to hold"))
	}
	// No member can be rewound before a checkpoint, and the server's own is spread over minutes.
	time.AfterFunc(settleAfter, func() { _ = s.Checkpoint(context.WithoutCancel(ctx)) })
	return nil
}

// askPromotion returns a session on which its end can be awaited. The waiting form of pg_promote looks only every 100 ms.
func (s *server) askPromotion(ctx context.Context) (*pgx.Conn, error) {
	if s.mute.Load() {
		return s.promoteMute(ctx)
	}
	conn, err := s.Session(ctx)
	if err == nil {
		_, err = conn.Exec(ctx, endSessions+"; SELECT pg_promote(false)")
	}
	return conn, err
}

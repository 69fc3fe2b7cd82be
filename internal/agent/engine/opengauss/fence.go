package opengauss

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

const (
	// readersGrace is how long a fence lets queries hold replay up. The lite edition takes a second to
	// look for more log even when none does.
	readersGrace = 1500 * time.Millisecond
	// fencePatience is how long replay may stand still, without ending, before the server is restarted.
	fencePatience = 5 * time.Second
	promotionPoll = 5 * time.Millisecond
	statementPoll = 100 * time.Millisecond
)

// Fence waits until the server has dialled the link that leads nowhere, which it does only once the last
// receiver has gone, and until replay has found no more log. disable_conn would not do: it fails while a
// stream lives, and a restarted server heeds it only after it has connected.
func (s *server) Fence(ctx context.Context) (none api.Position, _ error) {
	conn, err := s.Session(ctx)
	if err != nil {
		return none, err
	}
	s.attached = s.attached && !s.log.dialledNowhere()
	var finished string
	if err := conn.QueryRow(ctx, "SELECT redo_finished FROM read_disable_conn_file()").Scan(&finished); err != nil {
		return none, err
	}
	position, err := readReplayed(ctx, conn)
	if err != nil || !s.attached && finished == "true" {
		return position, err
	}

	if position.LSN != s.replayed || s.fencing.IsZero() {
		s.replayed, s.fencing = position.LSN, time.Now()
	}
	switch still := time.Since(s.fencing); {
	case still > fencePatience && s.attached: // As when it has given its primary up, and dials no more.
		return none, engine.ErrRestart
	case still > readersGrace:
		return none, endSessions(ctx, conn)
	}
	return none, nil
}

func (s *server) Promote(ctx context.Context, epoch int64) error {
	if epoch > math.MaxInt32 {
		return fmt.Errorf("epoch %d is beyond the server's last term", epoch)
	}
	conn, err := s.Session(ctx)
	if err != nil {
		return err
	}
	if err := endSessions(ctx, conn); err != nil {
		return err
	}
	if err := s.failOver(ctx, conn, epoch); err != nil {
		return err
	}
	s.role = api.Primary
	if now, err := readReplayed(ctx, conn); err != nil || now.Epoch != epoch {
		return cmp.Or(err, fmt.Errorf("the server was promoted to term %d in epoch %d", now.Epoch, epoch))
	}
	// A promotion need write nothing, and a restart takes its term from the log.
	return writeRecord(ctx, conn)
}

// failOver watches the server itself, since gs_ctl looks only once a second. The tool has gone when it
// returns, so it cannot promote a later server.
func (s *server) failOver(ctx context.Context, conn *pgx.Conn, term int64) error {
	var tool sync.WaitGroup
	defer tool.Wait()
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tool.Go(func() {
		err := run(waiting, "gs_ctl", "failover", "-D", s.dir, "-T", strconv.FormatInt(term, 10), "-t", "3600")
		cancel(cmp.Or(err, errors.New("gs_ctl ended, but the server is no primary")))
	})
	for {
		ended := context.Cause(waiting)
		if ha, err := readHA(ctx, conn); err != nil || ha.role == "Primary" {
			return err
		}
		if ended != nil {
			return ended
		}
		time.Sleep(promotionPoll)
	}
}

// History knows only the present epoch, as the server keeps no record of where the others ended.
func (s *server) History(context.Context) ([]api.Position, error) {
	return []api.Position{{Epoch: s.config.Epoch, LSN: math.MaxUint64}}, nil
}

func (s *server) Mark(ctx context.Context) (position api.LSN, err error) {
	err = s.With(ctx, postmaster.AdminDatabase, func(conn *pgx.Conn) error {
		if !s.gated.Load() {
			if err := awaitGate(ctx, conn); err != nil {
				return err
			}
		}
		if err := writeRecord(ctx, conn); err != nil {
			return err
		}
		position, err = readFlushed(ctx, conn)
		return err
	})
	return position, err
}

// awaitGate returns once every commit waits for standbys. The checkpointer tells the sessions to, but one
// also goes by its own copy of the setting, which it renews only between statements.
func awaitGate(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "CHECKPOINT"); err != nil {
		return err
	}
	old, err := readStatements(ctx, conn)
	for len(old) > 0 && err == nil {
		time.Sleep(statementPoll)
		var now []statement
		now, err = readStatements(ctx, conn)
		old = slices.DeleteFunc(old, func(s statement) bool { return !slices.Contains(now, s) })
	}
	return err
}

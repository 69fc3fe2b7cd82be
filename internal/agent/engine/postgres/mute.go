package postgres

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// A standby that starts amid a transaction with over 64 subtransactions is mute: its data is consistent, yet it
// accepts no session until it has replayed that transaction's end. It is fenced and promoted without one.

const (
	// muteAfter is how long after it has become consistent a server that still refuses sessions is taken to be mute.
	muteAfter = time.Second
	// shortAfter is how long a server with no upstream may take to become consistent before its log is looked at.
	shortAfter = 3 * time.Second

	promoteFile = "promote"
)

// diagnose returns what can be told of a standby that refuses sessions as it is not ready, or else that refusal.
func (s *server) diagnose(state *engine.State, refusal error) error {
	switch consistent := s.log.consistent.Load(); {
	case consistent != nil && time.Since(*consistent) > muteAfter:
		// It has been sent every reload, and heeds those before a later request to promote.
		s.mute.Store(true)
		*state = engine.State{Configured: true}
		return nil
	case consistent == nil && !s.detached.IsZero() && !s.logRead && time.Since(s.detached) > shortAfter:
		_, whole, err := readLogEnd(s.dir)
		if s.logRead = true; err == nil && !whole {
			s.log.stranded.Store(true)
			s.log.Note("FATAL", postmaster.ErrShortLog.Error(), true)
		}
	}
	return refusal
}

// noteUpstream follows a configuration's upstream.
func (s *server) noteUpstream(upstream string) {
	if upstream != "" {
		s.attached, s.detached, s.logRead = true, time.Time{}, false
	} else if s.detached.IsZero() {
		s.detached = time.Now()
	}
}

// fenceMute reads the position from the log. Only a server that has never had an upstream is sure to receive no more.
func (s *server) fenceMute() (none engine.End, _ error) {
	if s.attached {
		return none, engine.ErrRestart
	}
	end, consistent, err := readLogEnd(s.dir)
	if err != nil || !consistent {
		return none, cmp.Or(err, postmaster.ErrShortLog)
	}
	s.told = end.LSN
	return engine.End{Position: end, Whole: end.LSN}, nil
}

// promoteMute sends the file and the signal of "pg_ctl promote".
func (s *server) promoteMute(ctx context.Context) (*pgx.Conn, error) {
	if err := os.WriteFile(filepath.Join(s.dir, promoteFile), nil, 0o600); err != nil {
		return nil, err
	}
	s.Signal(syscall.SIGUSR1)
	return s.AwaitSession(ctx)
}

// Ping takes a mute server's refusal for an answer.
func (s *server) Ping(ctx context.Context) error {
	err := s.Server.Ping(ctx)
	if s.mute.Load() && postmaster.NotReady(err) {
		return nil
	}
	return err
}

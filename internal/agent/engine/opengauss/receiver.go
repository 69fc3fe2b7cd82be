package opengauss

import (
	"cmp"
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	// fenceGrace is how long a fence waits for queries to let replay go on, or for a receiver to end.
	fenceGrace = time.Second
	// fencePatience is how long replay may stand still, without ending, before the server is restarted.
	fencePatience = 5 * time.Second

	// shortCalls is how many calls for more log, a few seconds apart, show that a standby cannot become consistent.
	shortCalls = 3

	// A standby that does not stream is prodded at pauses that double between these. From endAfter on, a
	// prod ends its receiver.
	minProd  = 50 * time.Millisecond
	endAfter = time.Second
	maxProd  = 16 * time.Second
)

// receiver is what is known of a standby's part in replication.
type receiver struct {
	// attached means that the server has had an upstream in this run.
	attached bool
	respell  bool
	// answered means that it has taken a session in this run.
	answered bool

	prodded   time.Time
	prodAfter time.Duration

	// replayed is how far a fence last saw replay come, and moved when that was.
	replayed api.LSN
	moved    time.Time
	// hurried is when it last ended what was in the way.
	hurried time.Time
}

// short reports whether a standby with no upstream keeps asking for more log before it has taken any session.
func (s *server) short(answered bool) bool {
	if s.answered = s.answered || answered; s.answered || s.config.Upstream != "" {
		s.log.calls.Store(0)
	}
	return s.log.calls.Load() >= shortCalls
}

// pin lets the server take log from one address alone, and reports whether it was not so pinned. Unlike a
// change of its links, that holds for a receiver which has been started already.
func pin(ctx context.Context, conn *pgx.Conn, address string, port int) (changed bool, _ error) {
	if gate, err := readGate(ctx, conn); err != nil || gate.pinnedTo(address, port) {
		return false, err
	}
	_, err := conn.Exec(ctx, "SELECT disable_conn('specify_connection', $1, $2)", address, port)
	return true, err
}

// attach lets a standby stream from the upstream in its links, and sees that it soon does.
func (s *server) attach(ctx context.Context, conn *pgx.Conn, streaming bool) error {
	if streaming {
		s.prodded, s.prodAfter = time.Now(), 2*endAfter
		return nil
	}
	changed, err := pin(ctx, conn, s.config.Upstream, api.ReplicationPort)
	switch {
	case err != nil:
		return err
	case changed:
		s.prodded, s.prodAfter = time.Now(), 0
	case time.Since(s.prodded) < s.prodAfter:
		return nil
	}
	switch waited := time.Since(s.prodded); {
	case waited >= endAfter:
		s.prodAfter, err = max(s.prodAfter, endAfter), s.endReceiver()
	case s.betweenCalls(ctx):
		s.wake()
	default:
		return nil
	}
	s.prodded, s.prodAfter = time.Now(), min(max(2*s.prodAfter, minProd), maxProd)
	return err
}

// betweenCalls reports whether the server would start a receiver now. It drops a request for one until it has
// reaped the last, and replay then waits 3 s. A new session shows that it has handled all earlier signals: first
// a request that was on its way, and then the end of that receiver.
func (s *server) betweenCalls(ctx context.Context) bool {
	for range 2 {
		if s.SignalThread("WALreceiver", 0) {
			return false
		}
		s.Knock(ctx)
	}
	return true
}

// wake cuts a sleep of the thread that replays short. At the end of its log it sleeps for ten tenths of a
// second, and in the lite edition for another second before each call to the primary. The signal is the one by
// which the server's threads have each other look for a message, and there is none.
func (s *server) wake() { s.SignalThread("startup", syscall.SIGUSR2) }

// endReceiver cures a receiver that was refused at once. Such a one can signal its writer before that
// listens, and then waits 20 s for it to end. A change of link has the server signal both again.
func (s *server) endReceiver() error {
	s.respell = !s.respell
	return s.Configure(s.config)
}

// Fence pins the server to the link that leads nowhere, and waits until replay has found no more log. To
// prohibit connections would not do: that fails while a stream lives, and can stall the next one for 10 s.
func (s *server) Fence(ctx context.Context) (none engine.End, _ error) {
	conn, err := s.Session(ctx)
	if err != nil {
		return none, err
	}
	if ha, err := readHA(ctx, conn); err != nil || ha.stranded() {
		return none, cmp.Or(err, engine.ErrRestart)
	}
	if s.attached {
		if changed, err := pin(ctx, conn, s.engine.Address, closedPort); err != nil {
			return none, err
		} else if changed {
			s.moved = time.Now()
		}
	}
	drained, err := s.drained(ctx, conn)
	if err != nil {
		return none, err
	}
	position, err := readReplayed(ctx, conn)
	if err != nil || drained {
		return engine.End{Position: position, Whole: position.LSN}, err
	}
	return none, s.hurry(ctx, conn, position.LSN)
}

// drained reports whether a standby has replayed all that it will ever get. The order of the questions
// matters. A receiver reads the pin's file once it shows as running, and may put an older pin back in force
// as it does so. Then it clears redo_finished, and only then takes any log.
func (s *server) drained(ctx context.Context, conn *pgx.Conn) (drained bool, _ error) {
	var receivers int
	if err := conn.QueryRow(ctx, "SELECT count(*) FROM pg_stat_get_wal_receiver()").Scan(&receivers); err != nil || receivers > 0 {
		return false, err
	}
	gate, err := readGate(ctx, conn)
	return gate.redoFinished && (!s.attached || gate.pinnedTo(s.engine.Address, closedPort)), err
}

// hurry removes what holds a fence up.
func (s *server) hurry(ctx context.Context, conn *pgx.Conn, replayed api.LSN) error {
	if replayed != s.replayed {
		s.replayed, s.moved = replayed, time.Now()
	}
	s.wake()
	switch still := time.Since(s.moved); {
	case still > fencePatience && s.attached:
		return engine.ErrRestart
	case min(still, time.Since(s.hurried)) < fenceGrace:
		return nil
	}
	s.hurried = time.Now()
	_, err := conn.Exec(ctx, "SELECT pg_xlog_replay_resume()")
	return errors.Join(err, endSessions(ctx, conn), s.endReceiver())
}

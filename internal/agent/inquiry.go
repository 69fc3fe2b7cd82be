package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// A disk may come back with less than it had flushed. A primary that then wrote on in its epoch would put new
// records where others hold acknowledged ones. So it starts again only once every other member has told it that
// it holds no more. Otherwise it asks for an election, in which it is one voter among the rest.

// resumeAfter is how long an agent that has just started leaves the matter to the controller, whose word may be
// newer than the order on its volume.
const resumeAfter = 5 * time.Second

var errVerified = errors.New("no member holds more of its log, so it leads again")

// inquiry is a primary's question to the others. The replies hold until it next serves any log.
type inquiry struct {
	epoch   int64
	id      string
	began   time.Time
	replies map[string]api.Reply
}

// inquiryError is what a standby hears of it, in place of a heartbeat.
type inquiryError struct{ id string }

func (inquiryError) Error() string { return "the primary is about to start again" }

// inquire notes a standby's reply, and returns the inquiry that is open in its epoch, if any.
func (a *Agent) inquire(call api.Call) (id string) {
	a.inquiry.update(func(q *inquiry) {
		if q.epoch != call.Epoch {
			return
		}
		if id = q.id; call.Reply.Inquiry == id {
			q.replies = maps.Clone(q.replies) // Readers hold the old one.
			q.replies[call.Member] = call.Reply
		}
	})
	return id
}

// reopen starts the server of a primary that has data.
func (s *supervisor) reopen(ctx context.Context, held orders, systemID string) error {
	if data := s.volume.lineage(); !data.Led {
		data.Led = true
		_ = s.volume.setLineage(data) // A full volume is no cause to stay down.
	}
	if s.whole {
		return s.serve(ctx, held, systemID)
	}
	end, unclean := s.Engine.CleanEnd(ctx, s.volume.path(api.DataDir))
	watched := s.led == held.Epoch
	if s.whole = watched && (unclean == nil || len(held.Members) == 1); s.whole {
		return s.serve(ctx, held, systemID)
	}
	s.inquiry.update(func(q *inquiry) {
		if q.epoch != held.Epoch {
			*q = inquiry{epoch: held.Epoch, id: rand.Text(), began: time.Now(), replies: map[string]api.Reply{}}
		}
	})
	// To start as a standby would empty the unlogged tables, which a clean shutdown has kept.
	if unclean == nil {
		if over := s.awaitReplies(ctx, held, end); over {
			return nil
		}
	}
	if s.enter(held, api.PhaseStarting); !watched {
		s.blame(held.Order, api.FaultRestarted)
	}
	return s.serve(ctx, held, systemID)
}

// awaitReplies is the inquiry of a primary that knows the end of its log without a server. It reports false if
// only an election will do.
func (s *supervisor) awaitReplies(ctx context.Context, held orders, end api.LSN) (over bool) {
	s.enter(held, api.PhaseVerifying)
	for {
		now, changed := s.orders.get()
		if ctx.Err() != nil || !now.Equal(held.Order) {
			return true
		}
		q, replied := s.inquiry.get()
		tally := q.tally(s.fellows(held.Order), end)
		// Only a new pod's order is sure to be the latest, and to name every member.
		if s.whole = tally.clear() && (s.inherited.Pod != s.Pod || time.Since(q.began) > resumeAfter); s.whole {
			return true
		}
		patience := api.BootGrace
		if tally.unbroken || held.Witnesses == 0 {
			patience = held.Timeout // The others have not been away with it, or it has been doing without them.
		}
		if tally.ahead || tally.missing && time.Since(q.began) > patience {
			return false
		}
		select {
		case <-replied:
		case <-changed:
		case <-time.After(held.Timeout / checksPerTimeout):
		case <-ctx.Done():
		}
	}
}

// verify is the inquiry of a primary whose server runs as a standby, so as to find the end of its log. An error
// ends that run.
func (l *life) verify(ctx context.Context, order api.Order, configured bool) (api.Progress, error) {
	progress := api.Progress{Phase: api.PhaseVerifying, Failure: l.failure}
	if !configured {
		return progress, nil
	}
	if err := l.fence(ctx); !l.isFenced() {
		return outcome(progress, err)
	}
	q, _ := l.inquiry.get()
	switch tally := q.tally(l.fellows(order), l.end.Whole); {
	case tally.clear() && (l.led == order.Epoch || time.Since(q.began) > resumeAfter):
		l.whole = true
		return progress, errVerified
	case tally.ahead, tally.missing && time.Since(q.began) > order.Timeout:
		l.blame(order, api.FaultRestarted)
	}
	return progress, nil
}

// tally sums up the replies.
type tally struct {
	// ahead means that a member holds more, and missing that one has not replied.
	ahead, missing bool
	// unbroken means that one has run since it last caught up.
	unbroken bool
}

func (t tally) clear() bool { return !t.ahead && !t.missing }

func (q inquiry) tally(members []string, end api.LSN) (t tally) {
	for _, member := range members {
		reply, replied := q.replies[member]
		t.ahead, t.missing, t.unbroken = t.ahead || reply.End > end, t.missing || !replied, t.unbroken || reply.CaughtUp
	}
	return t
}

// fellows returns the other members.
func (a *Agent) fellows(order api.Order) (names []string) {
	for _, name := range order.Members {
		if name != a.Member {
			names = append(names, name)
		}
	}
	return names
}

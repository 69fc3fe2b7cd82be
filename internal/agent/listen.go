package agent

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"syscall"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const (
	// recall is the pause after a call for a heartbeat has failed.
	recall = 50 * time.Millisecond
	// maxBeat keeps heartbeats coming under a long time-out, since they also move slots on and tell lag.
	maxBeat = time.Second
)

// primaryClient is a connection to a primary's agent.
type primaryClient interface {
	Listen(ctx context.Context, call api.Call) (api.Heartbeat, error)
	Tunnel(ctx context.Context) (io.ReadWriteCloser, error)
	Close()
}

// lastWord returns what the order's primary said when it was last called.
func (a *Agent) lastWord(order api.Order) api.Heartbeat {
	if last, _ := a.heard.get(); last.epoch == order.Epoch && order.Role == api.Standby {
		return last.Heartbeat
	}
	return api.Heartbeat{}
}

// lastBeat returns that only if the primary has been promoted.
func (a *Agent) lastBeat(order api.Order) *api.Heartbeat {
	if last := a.lastWord(order); last.Stage == api.StagePromoted {
		return &last
	}
	return nil
}

// listen calls for the primary's heartbeats whenever this member is a standby, until ctx ends.
func (a *Agent) listen(ctx context.Context) {
	var l listener
	for ctx.Err() == nil {
		held, changed := a.orders.get()
		if held.Role != api.Standby || held.Pod != a.Pod || held.Timeout == 0 {
			select {
			case <-changed:
			case <-ctx.Done():
			}
			continue
		}
		if l.epoch != held.Epoch {
			l = listener{Agent: a, epoch: held.Epoch, heardAt: time.Now()}
		}
		calling, cancel := a.while(ctx, func(now orders) bool {
			return now.Epoch == held.Epoch && now.Upstream == held.Upstream && now.Timeout == held.Timeout
		})
		for calling.Err() == nil {
			l.converse(calling, held.Order)
		}
		cancel()
	}
}

// listener is what a standby knows of one epoch's primary.
type listener struct {
	*Agent
	epoch   int64
	heardAt time.Time
	// acquainted means that the primary has been heard at all.
	acquainted bool
}

// converse makes calls over one connection, until one fails.
func (l *listener) converse(ctx context.Context, order api.Order) {
	err := errors.New("the primary has no address")
	if address := order.Upstream.Address; address != "" {
		var primary primaryClient
		if primary, err = l.dial(address); err == nil {
			defer primary.Close()
		}
		for err == nil {
			err = l.call(ctx, primary, order)
		}
	}
	// A refusal means that the agent has died, and its server with it. A standby that streams from a
	// primary which it has never heard is behind a firewall, and must not have it replaced again and again.
	overdue := time.Since(l.heardAt) >= order.Timeout
	silent := l.acquainted && errors.Is(err, syscall.ECONNREFUSED) || overdue && (l.acquainted || !l.receiving.Load())
	l.note(order, func(r *api.Report) {
		if silent && !r.Silent {
			slog.Warn("The primary is silent", "cause", err)
		}
		r.Silent = silent || r.Silent && l.acquainted
	})
	asked, _ := errors.AsType[inquiryError](err)
	l.heard.update(func(b *beat) { *b = beat{epoch: l.epoch, Heartbeat: api.Heartbeat{Inquiry: asked.id}, silent: silent} })
	sleep(ctx, recall)
}

func (l *listener) call(ctx context.Context, primary primaryClient, order api.Order) error {
	limit := time.Until(l.heardAt.Add(order.Timeout))
	if limit <= 0 {
		limit = order.Timeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, _ := l.reply.get()
	heartbeat, err := primary.Listen(ctx, api.Call{
		Member: l.Member, Epoch: l.epoch, Within: min(order.Timeout/checksPerTimeout, maxBeat), Known: l.lastWord(order).Stage,
		Address: l.Address, Reply: reply,
	})
	if err != nil {
		return err
	}
	if heartbeat.Inquiry != "" {
		return inquiryError{heartbeat.Inquiry}
	}
	l.heardAt, l.acquainted = time.Now(), true
	l.lag.hear(l.epoch, heartbeat.End)
	l.note(order, func(r *api.Report) { r.Silent = false })
	l.heard.update(func(b *beat) { *b = beat{epoch: l.epoch, Heartbeat: heartbeat} })
	return nil
}

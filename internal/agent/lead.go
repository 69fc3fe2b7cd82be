package agent

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// checkpointTimeout allows for a checkpoint of a busy server.
const checkpointTimeout = 10 * time.Minute

// leading is what is known about a server that runs as the primary, or is being made one.
type leading struct {
	// epoch is the one that it leads, or 0.
	epoch    int64
	promoted bool
	answered bool
	history  []api.Position

	account   string // The version that the server has been given.
	inspected time.Time
	proof     *proof
	admitting bool // The configuration is to admit clients.
	serving   bool // It has been seen to.
	// dispensable means that the standbys which stream could elect one of themselves, and commit.
	dispensable bool
	// trial is the latest attempt to open the application's database, tried when it began, and refusal what the last one found.
	trial   *job
	tried   time.Time
	refusal error
	// flushing is the checkpoint that comes before a handover or a restart.
	flushing *job
	// lastRun means that the server has stopped cleanly because the pod or the whole cluster does.
	lastRun atomic.Bool
}

// takeOffice lets standbys hear the server, and has it watched for as long as it runs.
func (l *life) takeOffice(running context.Context, order api.Order) {
	l.epoch, l.led, l.whole, l.caughtUp = order.Epoch, order.Epoch, false, false
	l.inquiry.update(func(q *inquiry) { *q = inquiry{} })
	l.beat.update(func(b *beat) { *b = beat{epoch: order.Epoch} })
	l.leader.Store(&leader{epoch: order.Epoch, server: l.server})
	l.watchers.Go(func() { l.guard(running, order) })
	l.watchers.Go(func() { l.shield(running, order) })
	l.watchers.Go(func() { l.watchDisk(running, order) })
	l.watchers.Go(func() { l.archive(running, order.Epoch) })
}

func (l *life) leaveOffice() {
	l.leader.Store(nil)
	l.beat.update(func(b *beat) { *b = beat{} })
}

// lead does a primary's duties. An error ends the server's run.
func (l *life) lead(ctx context.Context, held orders, state engine.State) (api.Progress, error) {
	progress := api.Progress{Phase: api.PhaseRunning}
	if !l.answered {
		l.answered = true
		l.absolve(held.Order)
	}
	l.beat.update(func(b *beat) { b.admission = state.Admission })
	if !l.promoted {
		// Half a record at the end would be dropped, yet a standby that had it would report it as flushed.
		if state.End == l.end.LSN {
			l.beat.update(func(b *beat) { b.Stage, b.History = api.StagePromoting, []api.Position{l.end.Position} })
		}
		if !state.Configured {
			return progress, nil // The quorum must be in force first.
		}
		if err := l.promote(ctx); err != nil {
			return progress, err
		}
	}
	for _, follower := range state.Followers {
		if slices.Contains(held.Members, follower.Member) && l.audience.streams(held.Order, follower.Member) {
			progress.Streaming = append(progress.Streaming, follower.Member)
		}
	}
	l.dispensable = held.Quorum.Acks > 0 && api.Quorum{Standbys: held.Quorum.Standbys, Acks: held.Quorum.Acks + 1}.MetBy(progress.Streaming)
	unkept := l.keepAccount(ctx, held)
	flushed, err := l.confirm(ctx, held.Quorum, state)
	if err = cmp.Or(l.provide(ctx, held, state), l.tryDatabase(ctx, held, progress.Streaming), unkept, err); err != nil {
		progress.Failure = err.Error()
	}

	// Clients are admitted only once the controller has recorded the data and the quorum has flushed a
	// write of this run, which proves that those standbys follow no other primary.
	l.serving = l.serving || l.admitting && state.Configured
	if !l.admitting && flushed && held.SystemID != "" && l.audience.vouches(held.Order) {
		l.admitting = true
		_ = l.configure(ctx, held.Order) // The next look tries again, and tells.
	}
	progress.Ready, progress.Settled = l.serving, l.serving && state.Configured && flushed && err == nil
	switch {
	case held.Successor != "":
		return progress, l.windDown(ctx, errHandedOver)
	case l.lowering(state):
		return progress, l.windDown(ctx, errLowering)
	}
	l.flushing = nil
	return progress, nil
}

func (l *life) promote(ctx context.Context) error {
	if err := l.server.Promote(ctx, l.epoch); err != nil {
		return err
	}
	// A standby that was no further than we were when fenced lacks nothing but, at most, half a record.
	l.promoted, l.history, l.end = true, []api.Position{l.end.Position}, engine.End{}
	l.report.update(func(r *api.Report) { r.Restored = false })
	return l.volume.setLineage(lineage{Epoch: l.epoch, Led: true})
}

// provide keeps WAL for the other members, and tells them of it.
func (l *life) provide(ctx context.Context, held orders, state engine.State) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	needs, err := l.retain(ctx, held.Order)
	if err != nil {
		return err
	}
	if last, _ := l.beat.get(); last.Stage != api.StagePromoted {
		history, err := l.server.History(ctx)
		if err != nil {
			return err
		}
		l.history = append(l.history, history...)
	}
	// Should this member be rewound, it will replay from its last checkpoint.
	needs = append(needs, api.Need{Member: l.Member, From: state.Redo})
	l.beat.update(func(b *beat) {
		b.Heartbeat = api.Heartbeat{Stage: api.StagePromoted, History: l.history, End: state.End, Needs: needs}
	})
	return nil
}

// windDown lets the server stop once a checkpoint, made while it still serves, has left little to write.
func (l *life) windDown(ctx context.Context, cause error) error {
	switch {
	case l.flushing == nil:
		l.flushing = start(ctx, l.server.Checkpoint)
	case l.flushing.ended():
		return cause
	}
	return nil
}

// proof is the attempt to show that one quorum is in force.
type proof struct {
	*job
	quorum  api.Quorum
	mark    api.LSN
	flushed bool
}

// confirm reports whether the quorum has flushed a position taken after the server began to use it.
func (l *life) confirm(ctx context.Context, quorum api.Quorum, state engine.State) (bool, error) {
	if l.proof != nil && !l.proof.quorum.Equal(quorum) {
		l.proof.cancel()
		l.proof = nil
	}
	switch {
	case l.proof == nil && !state.Configured:
		return false, nil
	case quorum.Acks == 0:
		return true, nil
	case l.proof == nil:
		p := &proof{quorum: quorum}
		p.job = start(ctx, func(ctx context.Context) (err error) {
			p.mark, err = l.server.Mark(ctx)
			return err
		})
		l.proof = p
	}

	p := l.proof
	if !p.ended() {
		return false, nil
	}
	if p.err != nil {
		l.proof = nil
		return false, p.err
	}
	var holders []string
	for _, follower := range state.Followers {
		if follower.Flushed >= p.mark {
			holders = append(holders, follower.Member)
		}
	}
	p.flushed = p.flushed || quorum.MetBy(holders)
	return p.flushed, nil
}

// job is work that may need a checkpoint. It is done on the side, while reports and orders go on.
type job struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

func start(ctx context.Context, work func(context.Context) error) *job {
	ctx, cancel := context.WithTimeout(ctx, checkpointTimeout)
	j := &job{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer cancel()
		defer close(j.done)
		j.err = work(ctx)
	}()
	return j
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

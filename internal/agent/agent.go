// Package agent is the first process of a database container. It supervises the server, takes orders
// from the controller and reports to it. It has no Kubernetes credentials, and needs no controller to
// keep a healthy member serving.
package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// Options describe a member.
type Options struct {
	Engine   engine.Engine
	Archiver Archiver
	// Memory is the container's, in bytes.
	Memory int64
	// Member, Pod and Address are the name, the UID and the IP of the pod.
	Member, Pod, Address           string
	VolumeDir, ConfigDir, CertsDir string
}

// Agent looks after one member.
type Agent struct {
	Options
	volume *volume
	// dial reaches the agent of a primary.
	dial func(address string) (primaryClient, error)

	// inherited is the order that the volume held when the agent booted.
	inherited api.Order
	booted    time.Time

	// accepting makes checking an order and storing it one step.
	accepting sync.Mutex
	orders    latest[orders]
	report    latest[api.Report]

	// Of a primary: what it tells its standbys, and who vouches for it.
	leader    atomic.Pointer[leader]
	beat      latest[beat]
	audience  audience
	addresses latest[addresses]
	inquiry   latest[inquiry]
	// shielded means that its server is being held.
	shielded atomic.Bool
	// recoveries counts the faults that have ended.
	recoveries atomic.Int64
	// What its archiver is to do, and what that last told.
	archiving latest[archiving]
	archived  latest[api.ArchiverStatus]

	// Of a standby: the last word of its primary, its reply to an inquiry, and whether it streams.
	heard     latest[beat]
	reply     latest[api.Reply]
	receiving atomic.Bool

	// For metrics alone.
	lag   lagMeter
	space atomic.Pointer[space]
}

// orders are all that the controller has told a member.
type orders struct {
	api.Order
	account api.Account
}

// New opens the member's volume.
func New(options Options) (*Agent, error) {
	volume, err := openVolume(options.VolumeDir)
	if err != nil {
		return nil, err
	}
	a := &Agent{Options: options, volume: volume}
	a.dial = a.dialPeer
	order := volume.state.Order
	a.inherited, a.booted = order, time.Now()
	a.orders.value = orders{Order: order}
	a.report.value = api.Report{Pod: a.Pod, Volume: volume.id, OrderFields: api.OrderFields(), Order: order, Progress: api.Progress{Phase: api.PhaseWaiting, Footing: api.FootingBoot}}
	_, _ = a.inspectData() // The supervisor looks again, and reports the failure.
	return a, nil
}

// Close releases the volume.
func (a *Agent) Close() error { return a.volume.root.Close() }

// Run carries out orders until ctx ends, and then stops the server.
func (a *Agent) Run(ctx context.Context) {
	var listener sync.WaitGroup
	defer listener.Wait()
	listener.Go(func() { a.listen(ctx) })
	listener.Go(func() { a.measure(ctx) })
	// The supervisor may hang with the disk, and an election waits for a member that has just come up.
	defer time.AfterFunc(api.BootGrace, func() {
		a.report.update(func(r *api.Report) {
			if r.Footing == api.FootingBoot {
				r.Footing = api.FootingDisk
			}
		})
	}).Stop()
	a.supervise(ctx)
}

// accept stores an order unless it is stale or meant for another. Nothing is reported or done under an
// order before it is stored, so a promise outlives a restart.
func (a *Agent) accept(next api.Order) error {
	a.accepting.Lock()
	defer a.accepting.Unlock()
	report, _ := a.report.get()
	held := report.Order
	switch {
	case next.Pod != a.Pod || next.Volume != a.volume.id:
		return errors.New("the order is for another pod or volume")
	case next.Role != api.Primary && next.Role != api.Standby && next.Role != api.Fenced:
		return fmt.Errorf("%q is not a role", next.Role)
	case next.Timeout <= 0 || next.DiskTimeout <= 0:
		return errors.New("the order has no time-outs")
	case next.Precedes(held):
		return fmt.Errorf("the order of epoch %d, revision %d is older than the one held", next.Epoch, next.Revision)
	case next.Epoch == held.Epoch && next.Role != held.Role && held.Role != api.Fenced:
		return fmt.Errorf("this member is a %s in epoch %d, and an epoch has one choice", held.Role, held.Epoch)
	case next.Equal(held):
		return nil
	}
	if l := a.leader.Load(); l != nil && l.epoch < next.Epoch {
		// Storing may hang with the disk, and a deposed primary should drop its clients all the same.
		defer time.AfterFunc(next.Timeout/checksPerTimeout, l.server.Abort).Stop()
	}
	if err := a.volume.store(func(s *storedState) { s.Order = next }); err != nil {
		return err
	}
	if next.Timeout < held.Timeout {
		a.audience.renew(held)
	}
	slog.Info("Accepted an order", "role", next.Role, "epoch", next.Epoch, "revision", next.Revision)
	a.report.update(func(r *api.Report) {
		if !sameTerm(held, next) {
			r.Fault, r.Recovered, r.Alone, r.Silent = "", false, false, false
			r.Stranded, r.Streaming, r.AccountVersion = false, nil, ""
			r.Failure = lasting(r.Progress)
			r.Ready = r.Ready && held.Role != api.Primary && next.Role != api.Primary
		}
		r.Order, r.Settled, r.Position = next, false, api.Position{}
	})
	a.orders.update(func(o *orders) {
		if !sameTerm(held, next) {
			o.account = api.Account{}
		}
		o.Order = next
	})
	return nil
}

func (a *Agent) acceptAccount(account api.Account) error {
	a.accepting.Lock()
	defer a.accepting.Unlock()
	if held, _ := a.orders.get(); held.Role != api.Primary {
		return errors.New("only a primary takes the account")
	}
	a.report.update(func(r *api.Report) {
		r.AccountVersion, r.Settled = account.Version, r.Settled && r.AccountVersion == account.Version
	})
	a.orders.update(func(o *orders) { o.account = account })
	return nil
}

// lasting returns the failure that outlives a term. What a running server complains of, such as a primary that has gone, does not.
func lasting(progress api.Progress) string {
	if progress.Phase == api.PhaseRunning {
		return ""
	}
	return progress.Failure
}

// sameTerm reports whether two orders give the same role in the same epoch.
func sameTerm(a, b api.Order) bool { return a.Epoch == b.Epoch && a.Role == b.Role }

// note changes the report, unless what it would say is of a term that has ended.
func (a *Agent) note(order api.Order, edit func(*api.Report)) {
	a.report.update(func(r *api.Report) {
		if sameTerm(r.Order, order) {
			edit(r)
		}
	})
}

// blame has a primary report a fault.
func (a *Agent) blame(order api.Order, fault api.Fault) {
	if order.Role == api.Primary {
		a.note(order, func(r *api.Report) { r.Fault = fault })
	}
}

// blameCrash tells at the same time whether the volume is full, since that decides what a crash leads to.
func (a *Agent) blameCrash(order api.Order) {
	if order.Role == api.Primary {
		full := a.volume.full()
		a.note(order, func(r *api.Report) { r.Fault, r.Full = api.FaultCrashed, full })
	}
}

// absolve ends a primary's fault, if it has one, and gives its standbys a time-out in which to notice.
func (a *Agent) absolve(order api.Order) {
	a.note(order, func(r *api.Report) {
		if r.Fault != "" {
			r.Fault, r.Recovered = "", true
			recovery := a.recoveries.Add(1)
			time.AfterFunc(r.Order.Timeout, func() {
				a.note(order, func(r *api.Report) { r.Recovered = r.Recovered && a.recoveries.Load() != recovery })
			})
		}
	})
}

// publish reports progress with orders, which count as carried out only if no others have come since.
func (a *Agent) publish(held orders, progress api.Progress) {
	full, preserved := a.volume.full(), a.volume.preserved()
	a.report.update(func(r *api.Report) {
		if !sameTerm(r.Order, held.Order) {
			progress.Position, progress.Stranded, progress.Streaming = api.Position{}, false, nil
			progress.Ready, progress.Failure = progress.Ready && r.Ready, lasting(progress)
		}
		progress.Settled = progress.Settled && r.Order.Equal(held.Order) && r.AccountVersion == held.account.Version
		if progress.Phase != r.Phase || progress.Ready != r.Ready || progress.Failure != r.Failure {
			slog.Info("Member changed", "phase", progress.Phase, "ready", progress.Ready, "failure", progress.Failure)
		}
		r.Progress, r.Full, r.Preserved = progress, full, preserved
	})
}

// inspectData reports what the volume holds, and returns its system identifier or "" for no data.
func (a *Agent) inspectData() (systemID string, err error) {
	hasData := a.volume.has(api.DataDir)
	if hasData {
		if systemID, err = a.Engine.SystemID(a.volume.path(api.DataDir)); err != nil {
			err = fmt.Errorf("the data directory is damaged: %w", err)
		}
	}
	restored := hasData && a.volume.lineage().Restored
	a.report.update(func(r *api.Report) { r.HasData, r.SystemID, r.Restored = hasData, systemID, restored })
	return systemID, err
}

// while returns a context that ends when the orders no longer satisfy wanted.
func (a *Agent) while(ctx context.Context, wanted func(orders) bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for held, changed := a.orders.get(); wanted(held); held, changed = a.orders.get() {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}

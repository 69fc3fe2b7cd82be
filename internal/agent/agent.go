// Package agent is the first process of a database container. It supervises the server, takes orders
// from the controller and reports to it. It has no Kubernetes credentials, and needs no controller to
// keep a healthy member serving.
package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// Options describe a member.
type Options struct {
	Engine engine.Engine
	// Member and Pod are the name and the UID of the pod.
	Member, Pod                    string
	VolumeDir, ConfigDir, CertsDir string
}

// Agent looks after one member.
type Agent struct {
	Options
	volume *volume

	// accepting makes checking an order and storing it one step.
	accepting sync.Mutex
	order     latest[api.Order]
	report    latest[api.Report]
}

// New opens the member's volume.
func New(options Options) (*Agent, error) {
	volume, assignment, err := openVolume(options.VolumeDir)
	if err != nil {
		return nil, err
	}
	a := &Agent{Options: options, volume: volume}
	a.order.value = api.Order{Assignment: assignment}
	a.report.value = api.Report{Pod: a.Pod, Volume: volume.id, Assignment: assignment, Progress: api.Progress{Phase: api.PhaseWaiting}}
	_, _ = a.inspectData() // The supervisor looks again, and reports the failure.
	return a, nil
}

// Close releases the volume.
func (a *Agent) Close() error { return a.volume.root.Close() }

// accept stores an order unless it is stale, meant for another, or unsafe.
func (a *Agent) accept(order api.Order) error {
	a.accepting.Lock()
	defer a.accepting.Unlock()
	report, _ := a.report.get()
	held, next := report.Assignment, order.Assignment
	switch {
	case next.Pod != a.Pod || next.Volume != a.volume.id:
		return errors.New("the order is for another pod or volume")
	case next.Role != api.Primary && next.Role != api.Standby:
		return fmt.Errorf("%q is not a role", next.Role)
	case next.Precedes(held):
		return fmt.Errorf("the order of epoch %d, revision %d is older than the one held", next.Epoch, next.Revision)
	case report.HasData && held.Role != "" && next.Role != held.Role:
		return fmt.Errorf("this volume holds the data of a %s, and its role cannot be changed", held.Role)
	}
	if !next.Equal(held) {
		if err := a.volume.store(next); err != nil {
			return err
		}
		slog.Info("Accepted an order", "role", next.Role, "epoch", next.Epoch, "revision", next.Revision)
	}
	a.report.update(func(r *api.Report) {
		if !r.Holds(order) {
			r.Assignment, r.AccountVersion, r.Settled = next, order.Account.Version, false
		}
	})
	a.order.update(func(o *api.Order) { *o = order })
	return nil
}

// publish reports progress with an order, which counts as settled only if no other has come since.
func (a *Agent) publish(order api.Order, progress api.Progress) {
	a.report.update(func(r *api.Report) {
		if progress.Phase != r.Phase || progress.Ready != r.Ready || progress.Failure != r.Failure {
			slog.Info("Member changed", "phase", progress.Phase, "ready", progress.Ready, "failure", progress.Failure)
		}
		progress.Settled = progress.Settled && r.Holds(order)
		r.Progress = progress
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
	a.report.update(func(r *api.Report) { r.HasData, r.SystemID = hasData, systemID })
	return systemID, err
}

// while returns a context that ends when the order no longer satisfies wanted.
func (a *Agent) while(ctx context.Context, wanted func(api.Order) bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for order, changed := a.order.get(); wanted(order); order, changed = a.order.get() {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}

// config joins an assignment with the files that the kubelet keeps up to date.
func (a *Agent) config(assignment api.Assignment, admitClients bool) (engine.Config, error) {
	var errs []error
	read := func(dir, name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		errs = append(errs, err)
		return string(data)
	}
	files := engine.Files{
		Settings:    read(a.ConfigDir, api.SettingsFile),
		Access:      read(a.ConfigDir, api.AccessFile),
		Authority:   read(a.CertsDir, api.AuthorityFile),
		MemberCert:  read(a.CertsDir, api.MemberCertFile),
		MemberKey:   read(a.CertsDir, api.MemberKeyFile),
		ServerTrust: read(a.CertsDir, api.ServerTrustFile),
		ServerCert:  read(a.CertsDir, api.ServerCertFile),
		ServerKey:   read(a.CertsDir, api.ServerKeyFile),
	}
	return engine.Config{
		Member:       a.Member,
		Role:         assignment.Role,
		Upstream:     assignment.Upstream.Address,
		Quorum:       assignment.Quorum,
		AdmitClients: admitClients || assignment.Role == api.Standby,
		Files:        files,
	}, errors.Join(errs...)
}

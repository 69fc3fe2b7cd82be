package agent

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// Why a primary stops itself.
var (
	errCutOff = errors.New("neither its standbys nor the controller could be heard, so it dropped its clients")
	errDeaf   = errors.New("the server took no new connection")
	errGone   = errors.New("its data directory has gone")
)

// checksPerTimeout is how many heartbeats, or probes of the disk, fall within their time-out.
const checksPerTimeout = 8

// guard ends a primary that may have been replaced, so that its clients reconnect instead of hanging. It
// touches neither the disk nor a session, as either may hang. No commit's safety rests on it.
func (l *life) guard(running context.Context, term api.Order) {
	for began := time.Now(); ; {
		held, changed := l.orders.get()
		if !sameTerm(held.Order, term) {
			l.abort(errDeposed)
			return
		}
		l.note(term, func(r *api.Report) { r.Alone = !l.audience.witnesses(held.Order, held.Timeout) })
		// One that has yet to serve is ended too, or a standby whose volume has been put back could wake it long after.
		report, _ := l.report.get()
		if (report.Ready || time.Since(began) > api.IsolationFactor*held.Timeout) && !l.audience.vouches(held.Order) {
			slog.Warn("Stopping the server", "cause", errCutOff)
			l.abort(errCutOff)
			return
		}
		select {
		case <-time.After(held.Timeout / checksPerTimeout):
		case <-changed:
		case <-running.Done():
			return
		}
	}
}

// watchDisk reports a disk that has taken no write for too long. It also ends a server whose data has
// gone, or whose old sessions answer while it takes no new one.
func (l *life) watchDisk(running context.Context, term api.Order) {
	stall := time.AfterFunc(term.DiskTimeout, func() { l.blame(term, api.FaultDiskStalled) })
	defer stall.Stop()
	for limit := term.DiskTimeout; sleep(running, limit/checksPerTimeout); {
		held, _ := l.orders.get()
		limit = held.DiskTimeout
		_, err := l.Engine.SystemID(l.volume.path(api.DataDir))
		if errors.Is(err, fs.ErrNotExist) {
			l.blame(term, api.FaultDataLost)
			l.abort(errGone)
			return
		}
		if errors.Join(err, l.volume.probe()) != nil {
			continue
		}
		if !stall.Stop() {
			l.absolve(term)
		}
		knocking, cancel := context.WithTimeout(running, limit)
		l.server.Knock(knocking)
		if cancel(); errors.Is(knocking.Err(), context.DeadlineExceeded) && !l.shielded.Load() {
			l.abort(errDeaf)
			return
		}
		stall.Reset(limit)
	}
}

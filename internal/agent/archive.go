package agent

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const (
	// archiveNeed stands beside the members' names, which all end in a number, for the log that the archive needs.
	archiveNeed = "archive"
	// drainTimeout is how long a pod that stops may take to send the last of its log.
	drainTimeout = 20 * time.Second
	// A failed restore may have read a whole backup, so the next waits this many times as long as it took.
	restoreRest    = 4
	maxRestoreRest = 15 * time.Minute
)

// Archiver does all that involves a bucket.
type Archiver interface {
	// Send archives the primary of an epoch until ctx ends, or until a brief says that it has stopped.
	Send(ctx context.Context, epoch int64, briefs <-chan api.Brief, told func(api.ArchiverStatus)) error
	// Restore makes a data directory at dir, which does not exist.
	Restore(ctx context.Context, dir string, job api.RestoreJob) error
}

// archiving is what decides whether and how a primary archives.
type archiving struct {
	api.Archive
	// held means that the server serves, and keeps its log for the archive.
	held bool
}

func (a archiving) wanted() bool { return a.held && a.Version != "" }

func (a *Agent) acceptArchive(archive api.Archive) error {
	if archive.Interval <= 0 {
		return errors.New("the archive has no interval")
	}
	a.accepting.Lock()
	defer a.accepting.Unlock()
	var moved bool
	a.archiving.update(func(now *archiving) { moved, now.Archive = !now.Bucket.SamePlace(archive.Bucket), archive })
	a.report.update(func(r *api.Report) {
		if r.ArchiveVersion = archive.Version; moved {
			r.Archive = api.ArchiveReport{}
		}
	})
	return nil
}

// archiveState tells of a primary's archive, with the time up to which its log is there.
func (a *Agent) archiveState() (report api.ArchiveReport, through time.Time, lagBytes int64, ok bool) {
	status, _ := a.archived.get()
	now, _ := a.archiving.get()
	return status.Report, status.Through, status.Lag, now.held
}

// retain has a primary keep its log for the other members and for the archive, and returns what is kept.
func (l *life) retain(ctx context.Context, order api.Order) ([]api.Need, error) {
	needs := l.others(order)
	if order.Archiving {
		status, _ := l.archived.get()
		needs[len(needs)-1].From = status.Keep
	}
	kept, err := l.server.RetainWAL(ctx, needs)
	if err == nil {
		// A slot that has passed the cap on its log is made anew. The archiver then finds what is lost.
		slot := slices.ContainsFunc(kept, func(need api.Need) bool { return need.Member == archiveNeed })
		l.archiving.update(func(now *archiving) { now.held = order.Archiving && (now.held || slot && l.serving) })
	}
	return kept, err
}

// archive keeps an archiver running beside a primary's server, whenever one is wanted.
func (l *life) archive(running context.Context, epoch int64) {
	defer l.archiving.update(func(now *archiving) { now.held = false })
	var bucket api.Bucket
	tell := func(status api.ArchiverStatus) {
		l.archived.update(func(s *api.ArchiverStatus) { *s = status })
		l.report.update(func(r *api.Report) {
			// The last words of an archiver must not be taken for words about the next folder.
			if now, _ := l.archiving.get(); now.Bucket.SamePlace(bucket) {
				r.Archive = status.Report
			}
		})
	}
	defer tell(api.ArchiverStatus{})
	for running.Err() == nil {
		now, changed := l.archiving.get()
		if !now.wanted() {
			select {
			case <-changed:
			case <-running.Done():
			}
			continue
		}
		bucket = now.Bucket
		err := l.runArchiver(running, epoch, bucket, tell)
		if err == nil {
			tell(api.ArchiverStatus{})
			continue
		}
		slog.Warn("The archiver failed", "cause", err)
		status, _ := l.archived.get()
		status.Report.Archiving, status.Report.Trouble, status.Report.Until = false, api.TroubleOf(err), status.Through
		status.Report.Unread = status.Keep == 0
		tell(status)
		sleep(running, maxRetry)
	}
}

// runArchiver briefs one archiver until it fails, the server has gone, or the archive is another.
func (l *life) runArchiver(running context.Context, epoch int64, bucket api.Bucket, tell func(api.ArchiverStatus)) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(running))
	defer cancel()
	briefs, ended := make(chan api.Brief, 1), make(chan error, 1)
	go func() { ended <- l.Archiver.Send(ctx, epoch, briefs, tell) }()
	brief := func(next api.Brief) {
		select { // One that it has not yet read is outdated.
		case <-briefs:
		default:
		}
		briefs <- next
	}
	for {
		now, changed := l.archiving.get()
		if !now.wanted() || !now.Bucket.SamePlace(bucket) {
			cancel()
			<-ended
			return nil
		}
		brief(api.Brief{Archive: now.Archive})
		select {
		case <-changed:
		case err := <-ended:
			return err
		case <-running.Done():
			// If the whole cluster is going, no successor will send what is left.
			if l.lastRun.Load() {
				brief(api.Brief{Archive: now.Archive, Stopped: true})
				defer time.AfterFunc(drainTimeout, cancel).Stop()
				return <-ended
			}
			cancel()
			<-ended
			return nil
		}
	}
}

// restore fills a first primary's volume from an archive. The data ends in an epoch of its source's, so
// the member must be fenced and elected before it serves.
func (s *supervisor) restore(ctx context.Context, held orders, wanted func(orders) bool) error {
	s.enter(held, api.PhaseRestoring)
	began := time.Now()
	job := api.RestoreJob{Restore: *held.account.Restore, Database: held.account.Database, Owner: held.account.Owner}
	err := s.fill(ctx, held, wanted, func(ctx context.Context, dir string) error {
		if err := s.Archiver.Restore(ctx, dir, job); err != nil {
			return err
		}
		return s.volume.setLineage(lineage{Restored: true})
	})
	s.report.update(func(r *api.Report) { r.RestoreTrouble = api.TroubleOf(err) })
	if err != nil {
		s.failure = err.Error()
		s.publish(held, s.progress())
		resting, cancel := s.while(ctx, wanted)
		defer cancel()
		sleep(resting, min(restoreRest*time.Since(began), maxRestoreRest))
	}
	return err
}

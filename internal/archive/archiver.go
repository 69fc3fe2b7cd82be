package archive

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/archive/store"
)

const (
	// lookPause is how often the server is asked how far its log is. A bulk load must not outrun its slot meanwhile.
	lookPause = time.Second
	// busyPause is how often a backup's progress is told, and a failed send is tried again.
	busyPause = 3 * time.Second
	// maxDelay is how much later than its interval log may be sent without that being trouble.
	maxDelay = time.Minute
	// idleRounds is how many intervals may pass before the tip is rewritten with nothing but a later time.
	idleRounds = 6
	// serverPatience is how many times in a row the server may not answer. It does not while it stops.
	serverPatience = 10
	queryTimeout   = 10 * time.Second
)

var (
	errBehind = api.Trouble{Reason: api.ReasonFallingBehind, Message: "the server has more log than the bucket takes in time"}
	errGap    = api.Trouble{Reason: api.ReasonLogGap, Message: "the archived log has a gap, so the next backup begins a new window"}
)

// Opener gives access to a bucket.
type Opener func(context.Context, api.Bucket) (store.Store, error)

// archiver is the state of the one goroutine that sends a primary's log and directs its backups.
type archiver struct {
	Primary
	api.Archive
	// folder is the cluster's, and files is its archive in there, once a sender has found that.
	folder *access
	files  store.Store

	// sender is nil until the archive has been read, and after a failure.
	sender *sender
	// known is the last that any sender knew.
	known   catalog
	flushed mark
	// caughtUp is the last mark that has been sent in full. At first it has only the time of the first.
	caughtUp   mark
	trouble    error
	unanswered int
	// gone tells of each backup that has been searched for whether it has gone.
	gone map[string]bool

	backups
}

// Run archives by the latest brief, and tells each change. It returns once ctx ends, the briefs end, or
// one has said that the server has stopped and the last of its log has been sent.
func Run(ctx context.Context, primary Primary, open Opener, briefs <-chan api.Brief, tell func(api.ArchiverStatus)) error {
	a := &archiver{Primary: primary, folder: &access{open: open}, gone: map[string]bool{}}
	defer a.stopJob()
	var wake <-chan time.Time
	for {
		select {
		case brief, ok := <-briefs:
			if !ok {
				return nil
			}
			if a.Archive = brief.Archive; brief.Stopped {
				return a.finish(ctx)
			}
		case err := <-a.jobDone:
			a.endJob(err)
		case <-wake:
		case <-ctx.Done():
			return nil
		}
		wake = time.After(a.step(ctx))
		tell(a.status())
	}
}

// step returns the pause before the next.
func (a *archiver) step(ctx context.Context) time.Duration {
	now, err := a.look(ctx, a.Flushed)
	if err != nil {
		if a.unanswered++; a.unanswered >= serverPatience {
			a.note(err)
		}
		return lookPause
	}
	a.unanswered, a.flushed = 0, now
	a.caughtUp.time = cmp.Or(a.caughtUp.time, now.time)
	a.noteEnd(now)
	if err := a.catchUp(ctx, now); err != nil {
		a.note(err)
		return min(a.Interval, busyPause)
	}
	unsent := now.lsn - min(a.known.present().End, now.lsn)
	if unsent == 0 {
		a.caughtUp = now
	}
	if time.Since(a.caughtUp.time) > a.Interval+maxDelay {
		a.note(errBehind)
	} else {
		a.note(nil)
	}
	if unsent >= engine.SegmentSize {
		return 0
	}
	a.tendBackups(ctx)
	a.searchBackups(ctx)
	return lookPause
}

// look takes the time first, so that every commit that was acknowledged by then lies before the position.
func (a *archiver) look(ctx context.Context, position func(context.Context) (api.LSN, error)) (now mark, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	now.time = time.Now().UTC().Truncate(time.Microsecond)
	now.lsn, err = position(ctx)
	return now, err
}

func (a *archiver) note(trouble error) {
	if api.TroubleOf(trouble) != api.TroubleOf(a.trouble) {
		slog.Info("Archiving changed", "failure", trouble)
	}
	a.trouble = trouble
}

// catchUp sends one round, if one is due.
func (a *archiver) catchUp(ctx context.Context, goal mark) (err error) {
	if err := a.folder.use(ctx, a.Bucket); err != nil {
		return err
	}
	s, due := a.sender, a.sender == nil || a.trouble != nil
	if a.sender = nil; s == nil {
		if s, err = newSender(ctx, a.folder, a.Primary, a.Cluster, goal.lsn); err != nil {
			return err
		}
		a.files = s.files
	}
	if due || a.sendIsDue(s.present(), goal) {
		err = s.send(ctx, a.caughtUp, goal)
	}
	if a.known = s.catalog; err == nil {
		a.sender = s
	}
	return err
}

func (a *archiver) sendIsDue(last tip, goal mark) bool {
	age := goal.time.Sub(last.Until)
	if goal.lsn <= last.End {
		return age >= idleRounds*a.Interval
	}
	return age > a.Interval-lookPause || goal.lsn-last.End >= engine.SegmentSize || a.taking != nil && a.taking.End > last.End
}

// finish sends all that a server wrote before it stopped.
func (a *archiver) finish(ctx context.Context) error {
	a.stopJob()
	end, err := a.look(ctx, a.Stopped)
	for sent := false; err == nil && !sent; sent = a.known.present().End >= end.lsn {
		a.sender = nil // A new one sends at once.
		err = a.catchUp(ctx, end)
	}
	return err
}

func (a *archiver) status() api.ArchiverStatus {
	last, current := a.known.present(), a.known.current()
	var gap error
	if len(current) == 0 && len(a.known.backups) > 0 {
		gap = errGap
	}
	status := api.ArchiverStatus{Through: last.Until, Report: api.ArchiveReport{
		Archiving:     a.sender != nil && a.trouble == nil,
		Trouble:       api.TroubleOf(a.trouble),
		BackupTrouble: api.TroubleOf(cmp.Or(a.backupTrouble, gap, a.pruneTrouble)),
		Unread:        len(a.known.tips) == 0,
		Backups:       int32(len(a.known.backups)),
		Answers:       a.answers(),
		Gone:          a.goneBackups(),
	}}
	if last.End > 0 {
		// The next primary compares its log with the last pieces, and may have a little less than this one.
		status.Keep = max(segmentOf(last.End-1), engine.SegmentSize) - engine.SegmentSize
		status.Lag = int64(max(a.flushed.lsn, last.End) - last.End)
	}
	if count := len(a.known.backups); count > 0 {
		status.Report.Latest = a.known.backups[count-1].Backup
	}
	if len(current) > 0 {
		if status.Report.From = current[0].Finished; a.trouble != nil {
			status.Report.Until = last.Until
		}
	}
	return status
}

package archive

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const (
	// The pause before a failed backup is tried again doubles between these.
	minRetry = 2 * time.Second
	maxRetry = 15 * time.Minute
	// maxAttempts is how often a requested backup is tried. A scheduled one is never given up.
	maxAttempts = 5
	pruneEvery  = time.Hour
	pruneRetry  = time.Minute
)

// backups is the part of an archiver that decides on backups. It has one job at a time on the side:
// an upload, or the removal of old files.
type backups struct {
	jobDone   chan error
	cancelJob context.CancelFunc

	// taking is the backup under way. Once its job is done, it waits for its log to be sent.
	taking *upload
	// failed holds the requests whose last attempt did.
	failed        map[string]failure
	failures      int
	retryAt       time.Time
	backupTrouble error

	// remaining is the result of the job that prunes.
	remaining    []manifest
	pruneAt      time.Time
	pruneTrouble error
}

type failure struct {
	attempts int
	err      error
}

// tendBackups takes the next step, unless the log has a backlog.
func (a *archiver) tendBackups(ctx context.Context) {
	if a.jobDone != nil || a.taking != nil && a.taking.End > a.known.present().End {
		return
	}
	if a.taking != nil {
		a.conclude(a.commit(ctx))
	}
	request, due, err := a.nextBackup()
	switch now := time.Now(); {
	case err != nil:
		a.backupTrouble = err
	case !now.Before(a.pruneAt): // First, as backups that outlast their schedule are always due.
		a.pruneAt = now.Add(pruneEvery)
		maps.DeleteFunc(a.gone, func(id string, gone bool) bool { return !gone || !slices.Contains(a.Completed, id) })
		files, epoch, retention := patient{a.files}, a.Epoch, a.Retention
		a.startJob(ctx, func(ctx context.Context) (err error) {
			a.remaining, err = prune(ctx, files, epoch, retention)
			return err
		})
	case due && !now.Before(a.retryAt):
		a.begin(ctx, request)
	}
}

// nextBackup returns the oldest open request or else, with the zero request, whether the schedule or the
// want of a backup calls for one.
func (a *archiver) nextBackup() (_ api.BackupRequest, due bool, _ error) {
	for _, request := range a.Requests {
		if _, done := a.answerTo(request); !done && a.failed[request.UID].attempts < maxAttempts {
			return request, true, nil
		}
	}
	current := a.known.current()
	if len(current) == 0 {
		return api.BackupRequest{}, true, nil
	}
	schedule, err := cron.ParseStandard(a.Schedule)
	if err != nil {
		return api.BackupRequest{}, false, err
	}
	next := schedule.Next(current[len(current)-1].Started.UTC())
	return api.BackupRequest{}, !next.IsZero() && !next.After(time.Now()), nil
}

// begin takes for the backup's start a position from before the checkpoint that it will ask for.
func (a *archiver) begin(ctx context.Context, request api.BackupRequest) {
	now, last := time.Now().UTC(), a.known.present()
	u := &upload{manifest: manifest{
		Backup:  api.Backup{ID: newBackupID(now), Started: now.Truncate(time.Second), Start: last.End},
		Request: request, Database: a.Database, Owner: a.Owner, Epoch: a.Epoch, Chain: last.Chain,
	}}
	slog.Info("Starting a backup", "id", u.ID, "request", request.Name)
	a.taking = u
	files := patient{a.files}
	a.startJob(ctx, func(ctx context.Context) error { return u.run(ctx, files, a.BaseBackup) })
}

// noteEnd ends a backup at the first mark that is taken after its upload.
func (a *archiver) noteEnd(now mark) {
	if u := a.taking; u != nil && a.jobDone == nil && u.End == 0 {
		u.Backup = u.progress()
		// A status shows whole seconds, and the time that it shows must be one that can be restored.
		u.End, u.Finished = now.lsn, time.Now().UTC().Truncate(time.Second).Add(time.Second)
	}
}

// commit makes an upload a backup.
func (a *archiver) commit(ctx context.Context) error {
	backup, files := a.taking.manifest, patient{a.files}
	if backup.Chain != a.known.present().Chain {
		return errors.New("the log that was written meanwhile could not be kept")
	}
	if err := a.known.checkFiles(ctx, files, backup); err != nil {
		return err
	}
	if err := putJSON(ctx, files, backupDir(backup.ID)+manifestFile, backup); err != nil {
		return err
	}
	a.setBackups(append(slices.Clone(a.known.backups), backup))
	return nil
}

func (a *archiver) setBackups(backups []manifest) {
	if a.known.backups = backups; a.sender != nil {
		a.sender.backups = backups
	}
}

func (a *archiver) conclude(err error) {
	backup := a.taking.manifest
	slog.Info("A backup ended", "id", backup.ID, "failure", err)
	a.taking, a.backupTrouble, a.pruneAt = nil, err, time.Time{}
	debug.FreeOSMemory() // The next may be a day away, and the server can use it.
	if err == nil {
		a.failures, a.retryAt = 0, time.Time{}
		return
	}
	a.retryAt = time.Now().Add(min(minRetry<<min(a.failures, 16), maxRetry))
	a.failures++
	if uid := backup.Request.UID; uid != "" {
		failed := map[string]failure{uid: {a.failed[uid].attempts + 1, err}}
		for _, request := range a.Requests {
			failed[request.UID] = cmp.Or(failed[request.UID], a.failed[request.UID])
		}
		a.failed = failed
	}
}

func (a *archiver) startJob(ctx context.Context, work func(context.Context) error) {
	done := make(chan error, 1)
	ctx, a.cancelJob = context.WithCancel(ctx)
	a.jobDone = done
	go func() { done <- work(ctx) }()
}

func (a *archiver) endJob(err error) {
	a.cancelJob()
	switch a.jobDone = nil; {
	case a.taking == nil:
		if a.pruneTrouble = err; err == nil {
			a.setBackups(a.remaining)
		} else {
			a.sender, a.pruneAt = nil, time.Now().Add(pruneRetry) // Some backups may have gone all the same.
		}
	case err != nil:
		a.conclude(err)
	}
}

func (a *archiver) stopJob() {
	if a.jobDone != nil {
		a.cancelJob()
		<-a.jobDone
		a.jobDone = nil
	}
}

func (a *archiver) answerTo(request api.BackupRequest) (api.Backup, bool) {
	i := slices.IndexFunc(a.known.backups, func(b manifest) bool { return b.Request.UID == request.UID })
	if i < 0 {
		return api.Backup{}, false
	}
	return a.known.backups[i].Backup, true
}

func (a *archiver) answers() (answers []api.BackupAnswer) {
	for _, request := range a.Requests {
		failed := a.failed[request.UID]
		answer := api.BackupAnswer{UID: request.UID, Trouble: api.TroubleOf(failed.err), GivenUp: failed.attempts >= maxAttempts}
		if backup, done := a.answerTo(request); done {
			answer = api.BackupAnswer{UID: request.UID, Backup: backup}
		} else if a.taking != nil && a.taking.Request.UID == request.UID {
			answer.Backup = a.taking.sample()
		} else if failed.err == nil {
			continue
		}
		answers = append(answers, answer)
	}
	return answers
}

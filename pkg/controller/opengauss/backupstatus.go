package opengauss

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	dbwrightv1 "github.com/dbwright/dbwright/pkg/apis/dbwright/v1"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// Why a Backup is pending.
const (
	reasonNoCluster = "NoCluster"
	reasonNoBucket  = "NoBucket"
)

// backupWord is what a cluster has to say to its Backups.
type backupWord struct {
	bucket  api.Bucket
	answers []api.BackupAnswer
	// gone are the ids of the completed ones whose files have been removed.
	gone []string
	// pending says what a Backup without an answer waits for.
	pending error
}

func (p *pass) backupWord() (word backupWord) {
	name, conditions := p.og.Name, p.og.Status.Conditions
	if p.og.Spec.Backup == nil {
		return backupWord{pending: status.Problemf(reasonNoBucket, "OpenGauss %s has no spec.backup", name)}
	}
	archive, _ := resources.Archive(p.og) // ArchivingReady tells what is wrong with it.
	primary, told := p.archivist(), p.wordOn(archive.Bucket)
	word.bucket, word.answers, word.gone = archive.Bucket, told.Answers, told.Gone

	ready, archiving := meta.FindStatusCondition(conditions, v1.ConditionReady), meta.FindStatusCondition(conditions, v1.ConditionArchivingReady)
	switch {
	case status.Paused(p.og) != nil:
		word.pending = status.Problemf(status.ReasonPaused, "OpenGauss %s is paused", name)
	case p.cluster.Hibernate:
		word.pending = status.Problemf(status.ReasonHibernated, "OpenGauss %s is hibernated", name)
	case primary == nil && ready != nil && ready.Status != metav1.ConditionTrue:
		word.pending = status.Problemf(reasonNoPrimary, "OpenGauss %s has no primary that serves (%s: %s)", name, ready.Reason, ready.Message)
	case archiving != nil && archiving.Status != metav1.ConditionTrue && archiving.Reason != status.ReasonWaiting:
		word.pending = status.Problemf(archiving.Reason, "OpenGauss %s: %s", name, archiving.Message)
	default:
		word.pending = status.Problemf(status.ReasonWaiting, "the primary of %s has yet to begin it, and takes one backup at a time", name)
	}
	return word
}

// statusOf returns a Backup's status, but for its conditions, and why it is not Ready.
func (w backupWord) statusOf(backup *dbwrightv1.Backup) (dbwrightv1.BackupStatus, error) {
	if last := backup.Status; last.Phase == dbwrightv1.BackupCompleted && slices.Contains(w.gone, last.ID) {
		last.Phase = dbwrightv1.BackupExpired
		return last, status.Problemf(string(last.Phase), "its files have been removed from %s/%s, so it cannot be restored", last.Bucket, last.Path)
	}
	i := slices.IndexFunc(w.answers, func(a api.BackupAnswer) bool { return a.UID == string(backup.UID) })
	if i < 0 {
		return dbwrightv1.BackupStatus{Phase: dbwrightv1.BackupPending}, w.pending
	}
	answer := w.answers[i]
	next := dbwrightv1.BackupStatus{
		Phase: dbwrightv1.BackupRunning, BaseBackup: describeBackup(answer.Backup),
		Bucket: w.bucket.Name, Path: w.bucket.Path, Endpoint: w.bucket.Endpoint,
	}
	switch {
	case !answer.Backup.Finished.IsZero():
		next.Phase = dbwrightv1.BackupCompleted
		return next, nil
	case answer.GivenUp:
		next.Phase = dbwrightv1.BackupFailed
		return next, problemOf(cmp.Or(answer.Trouble, api.Trouble{Message: "the primary has given up"}))
	case answer.Trouble != (api.Trouble{}):
		return next, problemOf(api.Trouble{Reason: answer.Trouble.Reason, Message: answer.Trouble.Message + "; it is tried again"})
	default:
		return next, status.Problemf(string(next.Phase), "the primary is sending its data to the bucket")
	}
}

package opengauss

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// describeArchive says what is known of the folder that spec.backup names, and nothing of any other. The
// obstacle is all that the controller finds wrong, and unusable is the part that keeps members from that folder.
func (p *pass) describeArchive(obstacle, unusable error) {
	archive, _ := resources.Archive(p.og) // The obstacle tells what is wrong with it.
	bucket, told := archive.Bucket, p.wordOn(archive.Bucket)
	known, conditions := p.og.Status.Backup, p.og.Status.Conditions
	if known != nil && known.Bucket != "" && !bucket.SamePlace(api.Bucket{Name: known.Bucket, Path: known.Path, Endpoint: known.Endpoint}) {
		known, conditions = nil, nil
	}

	trouble := problemOf(told.Trouble)
	silent := !told.Archiving && trouble == nil
	if silent {
		p.report.Advise(v1.ConditionArchivingReady, cmp.Or(obstacle, lastWord(conditions, v1.ConditionArchivingReady)))
	} else {
		p.report.Advise(v1.ConditionArchivingReady, errors.Join(obstacle, trouble))
	}

	backedUp := lastWord(conditions, v1.ConditionBackedUp)
	switch unread := silent || told.Unread; {
	case told.Trouble.Reason == api.ReasonBucketMissing:
		backedUp = trouble
	case unread && known == nil:
		backedUp = cmp.Or(trouble, unusable, backedUp)
	case unread:
		p.backupSummary = known
	default:
		p.backupSummary = &v1.BackupSummary{
			RestorableFrom: roundUp(told.From), RestorableUntil: roundDown(told.Until), Count: told.Backups, Latest: describeBackup(told.Latest),
			Bucket: bucket.Name, Path: bucket.Path, Endpoint: bucket.Endpoint,
		}
		if backedUp = problemOf(told.BackupTrouble); backedUp == nil && told.From.IsZero() {
			backedUp = status.Problemf(status.ReasonWaiting, "no backup that the archived log continues is known yet")
		}
	}
	p.report.Advise(v1.ConditionBackedUp, backedUp)
}

// wordOn returns what the primary says of a folder, which is nothing while it still writes to another.
func (p *pass) wordOn(bucket api.Bucket) api.ArchiveReport {
	if primary := p.archivist(); primary != nil && strings.HasPrefix(primary.ArchiveVersion, folderVersion(bucket)) {
		return primary.Archive
	}
	return api.ArchiveReport{}
}

// obstacleReasons are the reasons that each pass finds afresh, with or without a primary.
var obstacleReasons = []string{
	status.ReasonInvalidSpec, status.ReasonSecretMissing, status.ReasonSecretInvalid, status.ReasonRefused, status.ReasonFailed, reasonOrderRefused,
}

// lastWord repeats what a condition holds from the last primary that spoke.
func lastWord(conditions []metav1.Condition, condition string) error {
	switch last := meta.FindStatusCondition(conditions, condition); {
	case last == nil || slices.Contains(obstacleReasons, last.Reason):
		return status.Problemf(status.ReasonWaiting, "waiting for the primary to read the bucket")
	case last.Status == metav1.ConditionTrue:
		return nil
	default:
		return status.Problemf(last.Reason, "%s", last.Message)
	}
}

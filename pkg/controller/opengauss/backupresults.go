package opengauss

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/naming"
	dbwrightv1 "github.com/dbwright/dbwright/pkg/apis/dbwright/v1"
)

// backupResult is what a Backup that has ended keeps in an annotation. A restore drops the status, and a second
// backup under the same name would stand in for the first.
type backupResult struct {
	// Name tells the Backup from a copy of it, which asks for a new one.
	Name   string                  `json:"name"`
	Status dbwrightv1.BackupStatus `json:"status"`
}

// resultOf returns the status with which a Backup has ended, here or before it was restored.
func resultOf(backup *dbwrightv1.Backup) (_ dbwrightv1.BackupStatus, ended bool) {
	if backup.Status.Phase.Ended() {
		return backup.Status, true
	}
	var kept backupResult
	err := json.Unmarshal([]byte(backup.Annotations[naming.ResultAnnotation]), &kept)
	return kept.Status, err == nil && kept.Name == backup.Name && kept.Status.Phase.Ended()
}

func hasResult(backup *dbwrightv1.Backup) bool {
	_, ended := resultOf(backup)
	return ended
}

// keepResults gives each of a cluster's Backups that has ended both its status and the annotation.
func (b *backups) keepResults(ctx context.Context, cluster cache.ObjectName) (errs error) {
	for _, backup := range b.list(cluster, hasResult) {
		errs = errors.Join(errs, b.keepResult(ctx, backup))
	}
	return errs
}

func (b *backups) keepResult(ctx context.Context, backup *dbwrightv1.Backup) error {
	result, _ := resultOf(backup)
	switch {
	case !backup.Status.Phase.Ended():
		next := backup.DeepCopy()
		next.Status = result
		return status.Write(ctx, b.kind, b.parent.env.Dbwright.DbwrightV1().Backups(backup.Namespace), backup, next)
	case status.Paused(backup) != nil:
		return nil
	}
	text, err := json.Marshal(backupResult{backup.Name, result})
	if err != nil {
		return err
	}
	_, err = b.kind.Edit(ctx, backup, func(edited *dbwrightv1.Backup) {
		metav1.SetMetaDataAnnotation(&edited.ObjectMeta, naming.ResultAnnotation, string(text))
	})
	return err
}

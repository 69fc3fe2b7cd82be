package opengauss

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/manager"
	"github.com/dbwright/dbwright/internal/kube/queue"
	"github.com/dbwright/dbwright/internal/kube/status"
	dbwrightv1 "github.com/dbwright/dbwright/pkg/apis/dbwright/v1"
)

const (
	backupsName = Name + "-backup"
	byCluster   = "cluster"
	// maxBackupRequests bounds the messages to and from agents. Further Backups wait their turn.
	maxBackupRequests = 16
)

// backups keeps the status of Backup resources. Its keys are those of their clusters, whose agents
// tell of all at once.
type backups struct {
	parent *Controller
	kind   *apply.Kind[*dbwrightv1.Backup]
	queue  *queue.Driver
	// naming gives the keys of the Backups that name a cluster.
	naming func(cache.ObjectName) []cache.ObjectName
}

// Extensions implements manager.Extended: clusters run whether the Backup kind is installed or not.
func (c *Controller) Extensions() []manager.Definition {
	return []manager.Definition{{Name: backupsName, Resources: []schema.GroupVersionResource{dbwrightv1.BackupResource}, New: c.newBackups}}
}

func (c *Controller) newBackups(env *kube.Env) (manager.Controller, error) {
	informer := env.Resources.Dbwright().V1().Backups().TypedInformer()
	b := &backups{parent: c, kind: apply.NewKind(dbwrightv1.BackupKind, informer, env.Dbwright.DbwrightV1().Backups)}
	b.queue, b.naming = queue.New(backupsName, maxBackoff, b.sync), queue.Referring(informer, byCluster)
	return b, errors.Join(
		informer.AddTypedIndexers(cache.TypedIndexers[*dbwrightv1.Backup]{byCluster: func(backup *dbwrightv1.Backup) ([]string, error) {
			return []string{clusterOf(backup).String()}, nil
		}}),
		queue.Watch(b.queue, c.clusters, queue.Itself),
		queue.Watch(b.queue, b.kind, func(backup *dbwrightv1.Backup) []cache.ObjectName {
			c.queue.Add(clusterOf(backup)) // Its requests may have changed.
			return []cache.ObjectName{clusterOf(backup)}
		}),
	)
}

func clusterOf(backup *dbwrightv1.Backup) cache.ObjectName {
	return cache.NewObjectName(backup.Namespace, backup.Spec.Cluster)
}

// HasSynced implements manager.Controller.
func (b *backups) HasSynced() bool { return b.queue.HasSynced() }

// Run implements manager.Controller. From its start the clusters' archives carry requests.
func (b *backups) Run(ctx context.Context, workers int, leading <-chan struct{}) {
	c := b.parent
	c.backups.Store(b)
	for _, key := range c.env.Resources.OpenGauss().V1().OpenGausses().Informer().GetStore().ListKeys() {
		name, _ := cache.ParseObjectName(key) // The store made it.
		c.queue.Add(name)
	}
	select {
	case <-leading:
	case <-ctx.Done():
	}
	b.queue.Run(ctx, workers)
}

// unfinished returns a cluster's Backups that have no result.
func (b *backups) unfinished(cluster cache.ObjectName) []*dbwrightv1.Backup {
	return b.list(cluster, func(backup *dbwrightv1.Backup) bool { return !hasResult(backup) })
}

// completedIn returns those whose files are on record as being in that folder. A paused one is left as it is.
func (b *backups) completedIn(cluster cache.ObjectName, folder api.Bucket) []*dbwrightv1.Backup {
	return b.list(cluster, func(backup *dbwrightv1.Backup) bool {
		s := backup.Status
		return s.Phase == dbwrightv1.BackupCompleted && status.Paused(backup) == nil && folder.SamePlace(api.Bucket{Name: s.Bucket, Path: s.Path, Endpoint: s.Endpoint})
	})
}

// list returns those of a cluster's Backups that are wanted, oldest first.
func (b *backups) list(cluster cache.ObjectName, wanted func(*dbwrightv1.Backup) bool) (list []*dbwrightv1.Backup) {
	for _, key := range b.naming(cluster) {
		backup := b.kind.Cached(key.Namespace, key.Name)
		if backup != nil && clusterOf(backup) == cluster && backup.DeletionTimestamp == nil && wanted(backup) {
			list = append(list, backup)
		}
	}
	slices.SortFunc(list, func(x, y *dbwrightv1.Backup) int {
		return cmp.Or(x.CreationTimestamp.Compare(y.CreationTimestamp.Time), cmp.Compare(x.Name, y.Name))
	})
	return list
}

func (b *backups) requests(cluster cache.ObjectName) (requests []api.BackupRequest) {
	// To withdraw one that is running would end it, which is more than a pause asks for.
	list := slices.DeleteFunc(b.unfinished(cluster), func(backup *dbwrightv1.Backup) bool {
		return status.Paused(backup) != nil && backup.Status.Phase != dbwrightv1.BackupRunning
	})
	for _, backup := range list[:min(len(list), maxBackupRequests)] {
		requests = append(requests, api.BackupRequest{UID: string(backup.UID), Name: backup.Name})
	}
	return requests
}

// sync records the primary's answers, or why there are none, and which backups have gone.
func (b *backups) sync(ctx context.Context, cluster cache.ObjectName) (time.Duration, error) {
	if len(b.naming(cluster)) == 0 {
		return 0, nil
	}
	errs := []error{b.keepResults(ctx, cluster)}
	word := backupWord{pending: status.Problemf(reasonNoCluster, "there is no OpenGauss %s in this namespace", cluster.Name)}
	if og := b.parent.clusters.Cached(cluster.Namespace, cluster.Name); og != nil && og.DeletionTimestamp == nil {
		p := b.parent.newPass(og)
		if err := p.observe(ctx); err != nil || p.primary().Connecting { // Its answer wakes us.
			return 0, errors.Join(append(errs, err)...)
		}
		word = p.backupWord()
	}
	gone := slices.DeleteFunc(b.completedIn(cluster, word.bucket), func(backup *dbwrightv1.Backup) bool { return !slices.Contains(word.gone, backup.Status.ID) })
	for _, backup := range append(b.unfinished(cluster), gone...) {
		errs = append(errs, b.record(ctx, backup, word))
	}
	return 0, errors.Join(errs...)
}

func (b *backups) record(ctx context.Context, backup *dbwrightv1.Backup, word backupWord) error {
	env := b.parent.env
	client := env.Dbwright.DbwrightV1().Backups(backup.Namespace)
	if pause := status.Paused(backup); pause != nil {
		return status.Hold(ctx, env.Recorder, b.kind, client, backup, pause, func(b *dbwrightv1.Backup) *[]metav1.Condition { return &b.Status.Conditions })
	}
	var report status.Report
	var unready error
	next := backup.DeepCopy()
	next.Status, unready = word.statusOf(backup)
	report.Conclude(unready)
	next.Status.ObservedGeneration, next.Status.Conditions = next.Generation, report.Conditions(backup.Status.Conditions, next.Generation)

	if err := status.Write(ctx, b.kind, client, backup, next); err != nil {
		return err
	}
	switch s := next.Status; s.Phase {
	case dbwrightv1.BackupCompleted:
		env.Recorder.Eventf(next, corev1.EventTypeNormal, string(s.Phase), "Backup %s is in %s/%s", s.ID, s.Bucket, s.Path)
	case dbwrightv1.BackupExpired:
		env.Recorder.Event(next, corev1.EventTypeNormal, report.Blocker.Reason, report.Blocker.Message)
	case dbwrightv1.BackupFailed:
		env.Recorder.Event(next, corev1.EventTypeWarning, report.Blocker.Reason, report.Blocker.Message)
	}
	return nil
}

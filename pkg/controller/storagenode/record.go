package storagenode

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/restored"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	resources "github.com/dbwright/dbwright/pkg/resources/storagenode"
)

// conditionRecorded appears only while the copy of the record cannot be written.
const conditionRecorded = "Recorded"

// recall takes the record from its copy, if the status has lost it. Whoever may write a ConfigMap could have made
// that, so it counts only for a provisioner that the node may use, and never lets a database be created or borrowed.
func (p *pass) recall(ctx context.Context) error {
	if fixed(p.node.Status.Database) || p.node.DeletionTimestamp != nil {
		return nil
	}
	stored, err := p.configMaps.Owned(ctx, p.owner, p.names.Record())
	if err != nil && !apply.IsForeign(err) {
		return err
	}
	record := resources.ReadRecord(stored)
	if _, _, err := p.provider(); err == nil && record.Stage == v1alpha1.StageCreated && !record.Borrowed &&
		strings.EqualFold(strings.TrimSpace(record.Provisioner), strings.TrimSpace(p.source.Spec.Provisioner)) {
		p.next.Status.Database = record
	}
	return nil
}

// awaitConnection says why a restored node must not yet write its connection Secret.
func (p *pass) awaitConnection() error {
	switch record, stored := p.next.Status.Database, p.secrets.Cached(p.key.Namespace, p.names.Connection()); {
	case stored == nil:
		return restored.Await(p.node, "Secret "+p.names.Connection())
	case !fixed(record) && resources.ReadConnection(stored).Identifier != record.Identifier: // The spec names another database.
		return restored.Await(p.node, "ConfigMap "+p.names.Record())
	}
	return nil
}

// keepRecord copies the stored record to a ConfigMap, which a restore or an orphaning delete leaves.
func (p *pass) keepRecord(ctx context.Context) {
	record := p.node.Status.Database
	if !fixed(record) || record.Borrowed {
		return
	}
	_, err := p.configMaps.Apply(ctx, p.owner, resources.RecordConfigMap(p.names, record))
	if record.Stage == v1alpha1.StageCreated && p.secrets.Cached(p.key.Namespace, p.names.Connection()) != nil {
		var errMark error
		p.node, errMark = restored.Mark(ctx, p.nodes, p.node)
		p.node.ObjectMeta.DeepCopyInto(&p.next.ObjectMeta)
		err = errors.Join(err, errMark)
	}
	if err != nil {
		p.report.Advise(conditionRecorded, err)
	}
}

// orphaning reports whether the node was deleted with --cascade=orphan. The garbage collector soon removes its
// finalizer, but before that it takes the owner from the copy of the record.
func (p *pass) orphaning(ctx context.Context) (bool, error) {
	if slices.Contains(p.node.Finalizers, metav1.FinalizerOrphanDependents) {
		return true, nil
	}
	stored, err := p.configMaps.Live(ctx, p.key.Namespace, p.names.Record())
	return stored != nil && apply.IsOrphan(stored, p.names.Labels()), err
}

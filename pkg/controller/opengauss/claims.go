package opengauss

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/volumes"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// maxGrowth keeps a resize that never ends from holding up an update.
const maxGrowth = 2 * time.Minute

// syncClaims makes each member's claim before its pod, so that it has today's size and class and not
// those of the StatefulSet's template.
func (p *pass) syncClaims(ctx context.Context) error {
	if p.model.Storage.IsZero() { // No other fault of the spec keeps a full volume from growing.
		return p.invalid
	}
	deleting := p.model.ReclaimPolicy == v1.ReclaimDelete
	errs := []error{p.setFinalizer(ctx, deleting), p.markData(ctx)}

	size := p.cluster.Size()
	for i, m := range p.members[:size] {
		claim, err := p.syncClaim(ctx, m.Name)
		if claim != nil && p.claimed == i {
			p.claimed++
		}
		errs = append(errs, err)
	}
	if deleting && p.cluster.Record.Settled() && p.set != nil {
		for _, m := range p.members[min(max(size, int(*p.set.Spec.Replicas)), len(p.members)):] {
			if m.claim != nil && m.pod == nil {
				errs = append(errs, p.deleteClaim(ctx, m))
			}
		}
	}
	return errors.Join(errs...)
}

// deleteClaim asks the API server first, since an old cache may show a policy or a request that has been withdrawn.
func (p *pass) deleteClaim(ctx context.Context, m member) error {
	if m.claim.DeletionTimestamp != nil {
		return nil
	}
	if err := p.clusters.Confirm(ctx, p.og); err != nil {
		return err
	}
	return p.claims.Delete(ctx, m.claim)
}

// syncClaim marks a claim as unused until the first order can go out, so that a new cluster need not
// wait for every pod to see that its volume is empty.
func (p *pass) syncClaim(ctx context.Context, member string) (*corev1.PersistentVolumeClaim, error) {
	want := resources.Claim(p.model, member)
	if p.cluster.Record.Epoch == 0 {
		want.Annotations[naming.UnusedAnnotation] = string(p.og.UID)
		return p.claims.Ensure(ctx, p.keeper, want)
	}
	claim, err := p.claims.Ensure(ctx, p.keeper, want)
	if claim == nil {
		return nil, err
	}
	_, unmarking := p.claims.Edit(ctx, claim, func(c *corev1.PersistentVolumeClaim) { delete(c.Annotations, naming.UnusedAnnotation) })
	return claim, errors.Join(err, unmarking)
}

// growthLeft returns how much longer a member's restart should wait for its volume. Some storage finishes
// growing only at a mount, so a restart that came too soon would leave it needing another.
func (p *pass) growthLeft(m member) time.Duration {
	switch last := meta.FindStatusCondition(p.og.Status.Conditions, v1.ConditionStorageReady); {
	case !volumes.Short(m.claim, p.model.Storage):
		return 0
	case last == nil || last.Status == metav1.ConditionTrue:
		return maxGrowth
	case last.Reason == volumes.ReasonResizing:
		return maxGrowth - time.Since(last.LastTransitionTime.Time)
	default:
		return 0
	}
}

// volumeSize returns the bytes that every member has today, which is less than the spec's until all
// claims have grown.
func (p *pass) volumeSize() int64 {
	size := p.model.Storage.Value()
	for _, m := range p.members[:p.cluster.Size()] {
		if m.claim != nil && m.claim.Status.Phase == corev1.ClaimBound {
			size = min(size, m.claim.Status.Capacity.Storage().Value())
		}
	}
	return size
}

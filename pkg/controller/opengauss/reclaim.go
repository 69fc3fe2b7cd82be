package opengauss

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// reclaim deletes the data of a deleted resource, if its policy still asks for that.
func (p *pass) reclaim(ctx context.Context) error {
	if !slices.Contains(p.og.Finalizers, naming.ReclaimFinalizer) {
		return nil
	}
	if err := p.clusters.Confirm(ctx, p.og); err != nil { // The policy may have changed, or a successor have the data.
		return err
	}
	set, err := p.statefulSets.Remaining(ctx, p.owner, p.model.Names.StatefulSet())
	switch {
	case p.model.ReclaimPolicy != v1.ReclaimDelete, apply.IsForeign(err), slices.Contains(p.og.Finalizers, metav1.FinalizerOrphanDependents):
		return p.setFinalizer(ctx, false) // With --cascade=orphan, the members go on using their data.
	case err != nil:
		return err
	case set != nil:
		return p.statefulSets.Delete(ctx, set) // It would make the claims again. Its end wakes us.
	}

	names := p.model.Names
	errs := []error{p.secrets.Discard(ctx, p.keeper, names.Credentials()), p.secrets.Discard(ctx, p.keeper, names.Authority())}
	for i := range v1.MaxStandbys + 1 {
		errs = append(errs, p.claims.Discard(ctx, p.keeper, names.Claim(names.Member(i))))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return p.setFinalizer(ctx, false)
}

// setFinalizer holds the resource only while there is data to delete, so that by default deleting it
// needs no controller.
func (p *pass) setFinalizer(ctx context.Context, wanted bool) (err error) {
	p.og, err = p.clusters.SetFinalizer(ctx, p.og, naming.ReclaimFinalizer, wanted)
	return err
}

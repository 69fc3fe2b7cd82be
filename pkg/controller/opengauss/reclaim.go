package opengauss

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// reclaim deletes the data of a deleted resource, if its policy still asks for that.
func (p *pass) reclaim(ctx context.Context) error {
	if !slices.Contains(p.og.Finalizers, naming.ReclaimFinalizer) {
		return nil
	}
	set, err := p.statefulSets.Owned(ctx, p.owner, p.model.Names.StatefulSet())
	switch {
	case p.model.ReclaimPolicy != v1.ReclaimDelete, apply.IsForeign(err), slices.Contains(p.og.Finalizers, metav1.FinalizerOrphanDependents):
		return p.setFinalizer(ctx, false) // With --cascade=orphan, the members go on using their data.
	case err != nil:
		return err
	case set != nil:
		return p.statefulSets.Delete(ctx, set) // It would make the claims again. Its end wakes us.
	}

	names := p.model.Names
	errs := []error{discard(ctx, p.secrets, p.keeper, names.Credentials()), discard(ctx, p.secrets, p.keeper, names.Authority())}
	for i := range v1.MaxStandbys + 1 {
		errs = append(errs, discard(ctx, p.claims.Kind, p.keeper, names.Claim(names.Member(i))))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return p.setFinalizer(ctx, false)
}

// discard deletes the owner's object of that name, if there is one.
func discard[T kube.Object](ctx context.Context, kind *apply.Kind[T], owner apply.Owner, name string) error {
	obj, err := kind.Owned(ctx, owner, name)
	if apply.IsForeign(err) {
		return nil
	}
	if kube.Absent(obj) {
		return err
	}
	return kind.Delete(ctx, obj)
}

// setFinalizer holds the resource only while there is data to delete, so that by default deleting it
// needs no controller.
func (p *pass) setFinalizer(ctx context.Context, wanted bool) (err error) {
	p.og, err = p.clusters.Edit(ctx, p.og, func(og *v1.OpenGauss) {
		if i := slices.Index(og.Finalizers, naming.ReclaimFinalizer); i < 0 && wanted {
			og.Finalizers = append(og.Finalizers, naming.ReclaimFinalizer)
		} else if i >= 0 && !wanted {
			og.Finalizers = slices.Delete(og.Finalizers, i, i+1)
		}
	})
	return err
}

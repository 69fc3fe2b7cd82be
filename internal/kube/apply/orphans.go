package apply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/naming"
)

// Owner is OwnerOf for a resource that adopts its orphans: the objects that have these labels and no owner, as
// after a restore or an orphaning delete. One that is being deleted adopts nothing.
func (k *Kind[T]) Owner(resource T, marks labels.Set) Owner {
	owner := OwnerOf(resource, k.gvk)
	if resource.GetDeletionTimestamp() != nil {
		return owner
	}
	owner.marks, owner.alive = marks, func(ctx context.Context) error {
		live, err := k.Live(ctx, resource.GetNamespace(), resource.GetName())
		if err == nil && (kube.Absent(live) || live.GetUID() != resource.GetUID() || live.GetDeletionTimestamp() != nil) {
			return kube.ErrStale
		}
		return err
	}
	return owner
}

// IsOrphan reports whether an object has these labels and no owner.
func IsOrphan(obj metav1.Object, marks labels.Set) bool {
	return len(marks) > 0 && len(obj.GetOwnerReferences()) == 0 && marks.AsSelector().Matches(labels.Set(obj.GetLabels()))
}

func (o Owner) adopts(obj metav1.Object) bool { return o.keepBy == nil && IsOrphan(obj, o.marks) }

// AdoptOrphan gives the cached orphan of that name its owner. An apply does so too.
func (k *Kind[T]) AdoptOrphan(ctx context.Context, owner Owner, name string) error {
	obj := k.Cached(owner.namespace, name)
	if kube.Absent(obj) || !owner.adopts(obj) {
		return nil
	}
	if err := owner.alive(ctx); err != nil {
		return err
	}
	_, err := k.Edit(ctx, obj, func(edited T) { edited.SetOwnerReferences([]metav1.OwnerReference{owner.ref}) })
	return err
}

// readmit readies an object for an apply, if it has lost its owner or its record of who set which field.
func (k *Kind[T]) readmit(ctx context.Context, owner Owner, live T) (T, error) {
	if kube.Absent(live) {
		return live, nil
	}
	// The caches may show an orphaning delete's effect before the delete. A reference to the deleted resource
	// would have the garbage collector remove the object after all.
	if owner.alive != nil && owner.keepBy == nil && len(live.GetOwnerReferences()) == 0 {
		if err := owner.alive(ctx); err != nil {
			return live, err
		}
	}
	if _, applied := kube.AppliedFields(live); applied || live.GetAnnotations()[naming.HashAnnotation] == "" {
		return live, nil
	}
	// Whoever made this copy manages all of its fields, so no apply could ever remove one. With no manager, those
	// that we want become ours alone, and the rest stay. An empty list would give them all to a stand-in.
	return k.Edit(ctx, live, func(edited T) {
		edited.SetManagedFields([]metav1.ManagedFieldsEntry{{
			Manager: naming.Product, Operation: metav1.ManagedFieldsOperationApply, APIVersion: k.gvk.GroupVersion().String(),
			FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(`{"f:metadata":{"f:annotations":{"f:` + naming.HashAnnotation + `":{}}}}`),
		}})
	})
}

package apply

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/naming"
)

// noSuchVersion makes an apply create or conflict, so that it never merges into an object that somebody
// has made since we looked. The API server ignores the version of an object that it creates.
const noSuchVersion = "1"

// Apply makes the owner's object hold the fields of want, and returns it. An object that is not the
// owner's gives a *ForeignError and no write.
func (k *Kind[T]) Apply(ctx context.Context, owner Owner, want T) (T, error) {
	live, err := k.Owned(ctx, owner, want.GetName())
	if err != nil {
		return live, err
	}
	return k.ApplyOver(ctx, owner, live, want)
}

// ApplyOver is Apply for a caller that has built want from what Owned returned. If want carries a
// resource version, the write conflicts with any later one.
//
// It writes only if want's hash has changed or an edit took a field from us. It compares no values, so
// the server's defaults never look like drift.
func (k *Kind[T]) ApplyOver(ctx context.Context, owner Owner, live, want T) (T, error) {
	body, hash, err := k.configuration(owner, want)
	if err != nil {
		return live, err
	}
	if kube.Absent(live) {
		body.SetResourceVersion(noSuchVersion)
	} else {
		if live.GetAnnotations()[naming.HashAnnotation] == hash && stillOurs(live, body.Object) {
			return live, nil
		}
		body.SetUID(live.GetUID())
		body.SetResourceVersion(want.GetResourceVersion())
	}
	data, err := json.Marshal(body)
	if err != nil {
		return live, err
	}
	written, err := k.patch(ctx, want, types.ApplyPatchType, data)
	if apierrors.IsInvalid(err) && !kube.Absent(live) && k.takeOver(ctx, live) {
		written, err = k.patch(ctx, want, types.ApplyPatchType, data)
	}
	if err != nil {
		return live, err
	}
	*owner.applied = append(*owner.applied, k.gvk.Kind+" "+want.GetName())
	return written, nil
}

// configuration returns what to send for want, and its hash.
func (k *Kind[T]) configuration(owner Owner, want T) (*unstructured.Unstructured, string, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(want)
	if err != nil {
		return nil, "", err
	}
	delete(fields, "status")
	body := &unstructured.Unstructured{Object: fields}
	body.SetGroupVersionKind(k.gvk)
	body.SetResourceVersion("")
	if owner.keepBy == nil {
		body.SetOwnerReferences([]metav1.OwnerReference{owner.ref})
	}
	data, err := json.Marshal(body)
	if err != nil {
		return nil, "", err
	}
	hash := fmt.Sprintf("%.12x", sha256.Sum256(data))
	return body, hash, unstructured.SetNestedField(fields, hash, "metadata", "annotations", naming.HashAnnotation)
}

// takeOver claims the fields of everyone who has edited the spec, so that the next apply removes
// them, and reports whether there were any. It is for edits that cannot stand beside ours: a port with
// our name and another number, or minAvailable in place of maxUnavailable.
func (k *Kind[T]) takeOver(ctx context.Context, cached T) bool {
	live, _ := k.Live(ctx, cached.GetNamespace(), cached.GetName()) // The cache holds only our own entry.
	if kube.Absent(live) || live.GetUID() != cached.GetUID() {
		return false
	}
	editors := sets.New[string]()
	for _, entry := range live.GetManagedFields() {
		if entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.GetRawString(), `"f:spec"`) {
			editors.Insert(entry.Manager)
		}
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(live, editors, naming.Product)
	if patch == nil || err != nil {
		return false
	}
	_, err = k.patch(ctx, live, types.JSONPatchType, patch)
	return err == nil
}

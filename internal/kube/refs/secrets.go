// Package refs reads the objects that a spec refers to. Of all the others it caches only name and version.
package refs

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/pkg/apis/common"
)

// Secrets fetches a Secret when it is first asked for, and again when it has changed.
type Secrets struct {
	client corev1client.SecretsGetter
	names  cache.TypedSharedIndexInformer[*metav1.PartialObjectMetadata]

	mu      sync.Mutex
	fetched map[cache.ObjectName]fetched
}

type fetched struct {
	// version is what the informer showed before the fetch. The Secret is that version or a later one.
	version string
	secret  *corev1.Secret
}

// NewSecrets returns a reader, which must be watched.
func NewSecrets(env *kube.Env) *Secrets {
	informer := env.Names.ForResource(corev1.SchemeGroupVersion.WithResource("secrets")).Informer()
	_ = informer.SetTransform(nameAndVersion) // It fails only if another controller has set it and started.
	return &Secrets{
		client:  env.Kube.CoreV1(),
		names:   cache.NewTypedSharedIndexInformer[*metav1.PartialObjectMetadata](informer),
		fetched: map[cache.ObjectName]fetched{},
	}
}

// OnChange implements queue.Source.
func (s *Secrets) OnChange(changed func(cache.ObjectName)) (cache.InformerSynced, error) {
	return kube.OnChange(s.names, func(obj *metav1.PartialObjectMetadata, deleted bool) {
		key := cache.MetaObjectToName(obj)
		if deleted {
			s.mu.Lock()
			delete(s.fetched, key)
			s.mu.Unlock()
		}
		changed(key)
	})
}

// Get returns a Secret, which must not be edited, or nil if none is known. Its arrival is announced.
func (s *Secrets) Get(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	key := cache.NewObjectName(namespace, name)
	item, _, _ := s.names.GetStore().GetByKey(key.String())
	known, found := item.(*metav1.PartialObjectMetadata)
	if !found {
		return nil, nil
	}
	s.mu.Lock()
	last := s.fetched[key]
	s.mu.Unlock()
	if last.version == known.ResourceVersion {
		return last.secret, nil
	}
	secret, err := s.client.Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading Secret %s: %w", name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetched[key] = fetched{version: known.ResourceVersion, secret: secret}
	return secret, nil
}

// Value returns one value of a Secret, or a problem that says what is missing.
func (s *Secrets) Value(ctx context.Context, namespace string, ref common.SecretKeyReference) (string, error) {
	secret, err := s.Get(ctx, namespace, ref.Name)
	if err != nil {
		return "", err
	} else if secret == nil {
		return "", status.Problemf(status.ReasonSecretMissing, "Secret %s does not exist", ref.Name)
	}
	key := cmp.Or(ref.Key, corev1.BasicAuthPasswordKey)
	value, found := secret.Data[key]
	if !found {
		return "", status.Problemf(status.ReasonSecretInvalid, "Secret %s has no key %q", ref.Name, key)
	}
	return string(value), nil
}

// nameAndVersion also drops annotations, where kubectl apply keeps a copy of a Secret's data.
func nameAndVersion(item any) (any, error) {
	if obj, ok := item.(*metav1.PartialObjectMetadata); ok {
		obj.ObjectMeta = metav1.ObjectMeta{Namespace: obj.Namespace, Name: obj.Name, ResourceVersion: obj.ResourceVersion}
	}
	return item, nil
}

package refs

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/pkg/apis/common"
)

// Secrets reads users' Secrets.
type Secrets struct{ *Reader[*corev1.Secret] }

// NewSecrets returns a reader, which must be watched.
func NewSecrets(env *kube.Env) *Secrets {
	return &Secrets{newReader(env, "Secret", "secrets", func(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
		return env.Kube.CoreV1().Secrets(namespace).Get(ctx, name, metav1.GetOptions{})
	})}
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

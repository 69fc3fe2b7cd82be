package volume

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/hack/localcluster/internal/podspec"
)

// project brings the files of the named volume up to date, all of them or none.
func (s *Set) project(ctx context.Context, pod *corev1.Pod, name string, v *corev1.ProjectedVolumeSource, fsGroup *int64) error {
	p := projection{files: files{}, defaultMode: ptr.Deref(v.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)}
	var errs []error
	for _, source := range v.Sources {
		switch {
		case source.Secret != nil:
			data, err := s.sources.Secret(pod.Namespace, source.Secret.Name)
			errs = append(errs, p.addKeys(data, err, source.Secret.Items, source.Secret.Optional))
		case source.ConfigMap != nil:
			data, err := s.sources.ConfigMap(pod.Namespace, source.ConfigMap.Name)
			errs = append(errs, p.addKeys(data, err, source.ConfigMap.Items, source.ConfigMap.Optional))
		case source.DownwardAPI != nil:
			for _, item := range source.DownwardAPI.Items {
				value, err := podspec.Field(pod, item.FieldRef.FieldPath)
				p.add(item.Path, value, item.Mode)
				errs = append(errs, err)
			}
		case source.ServiceAccountToken != nil:
			value, err := s.token(ctx, pod, source.ServiceAccountToken)
			p.add(source.ServiceAccountToken.Path, value, nil)
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if old, found := s.written[name]; found && maps.Equal(old, p.files) {
		return nil
	}
	if err := p.files.writeAtomically(filepath.Join(s.dir, name), fsGroup); err != nil {
		return err
	}
	s.written[name] = p.files
	return nil
}

type projection struct {
	files       files
	defaultMode int32
}

func (p projection) add(path, content string, mode *int32) {
	p.files[filepath.Clean(path)] = file{content, fs.FileMode(ptr.Deref(mode, p.defaultMode))}
}

// addKeys adds the chosen keys of a Secret or ConfigMap, or all of them. missing is the error from looking it up.
func (p projection) addKeys(data podspec.Data, missing error, items []corev1.KeyToPath, optional *bool) error {
	required := !ptr.Deref(optional, false)
	if missing != nil && required {
		return missing
	}
	if len(items) == 0 {
		for key, value := range data {
			p.add(key, string(value), nil)
		}
	}
	for _, item := range items {
		if value, found := data[item.Key]; found {
			p.add(item.Path, string(value), item.Mode)
		} else if required {
			return fmt.Errorf("references non-existent key: %s", item.Key)
		}
	}
	return nil
}

type tokenKey struct {
	audience string
	seconds  int64
}

type token struct {
	value   string
	renewAt time.Time
}

func (s *Set) token(ctx context.Context, pod *corev1.Pod, wanted *corev1.ServiceAccountTokenProjection) (string, error) {
	key := tokenKey{wanted.Audience, ptr.Deref(wanted.ExpirationSeconds, 3600)}
	if held := s.tokens[key]; time.Now().Before(held.renewAt) {
		return held.value, nil
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: &key.seconds,
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	if key.audience != "" {
		request.Spec.Audiences = []string{key.audience}
	}
	reply, err := s.sources.Client.CoreV1().ServiceAccounts(pod.Namespace).
		CreateToken(ctx, pod.Spec.ServiceAccountName, request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	s.tokens[key] = token{reply.Status.Token, time.Now().Add(time.Until(reply.Status.ExpirationTimestamp.Time) / 2)}
	return reply.Status.Token, nil
}

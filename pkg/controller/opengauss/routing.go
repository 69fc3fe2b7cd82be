package opengauss

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/naming"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// syncRouting keeps the Services, and the role labels that steer them.
func (p *pass) syncRouting(ctx context.Context) error {
	var errs []error
	for _, m := range p.members {
		if m.pod == nil || m.pod.DeletionTimestamp != nil {
			continue
		}
		_, err := p.pods.Edit(ctx, m.pod, func(pod *corev1.Pod) {
			if role := p.cluster.Route(m.Name); role != "" {
				metav1.SetMetaDataLabel(&pod.ObjectMeta, naming.RoleLabel, string(role))
			} else {
				delete(pod.Labels, naming.RoleLabel)
			}
		})
		errs = append(errs, err)
	}
	if p.invalid != nil {
		return errors.Join(append(errs, p.invalid)...)
	}
	for _, service := range resources.Services(p.model) {
		_, err := p.services.Apply(ctx, p.owner, service)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

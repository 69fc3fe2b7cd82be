package opengauss

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/naming"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// syncRouting keeps the Services, and the role labels that steer them.
func (p *pass) syncRouting(ctx context.Context) error {
	var errs []error
	for i, m := range p.members {
		if m.pod == nil && p.set != nil && i < int(*p.set.Spec.Replicas) {
			errs = append(errs, p.recoverPod(ctx, m.Name))
		}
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

// recoverPod looks for a pod that holds a member's name without being in the StatefulSet. If it is the
// member, and has only lost a label, putting that back makes the StatefulSet adopt it again.
func (p *pass) recoverPod(ctx context.Context, name string) error {
	pod, err := p.pods.Live(ctx, p.key.Namespace, name)
	if pod == nil || pod.DeletionTimestamp != nil {
		return err
	}
	controller := metav1.GetControllerOfNoCopy(pod)
	if pod.Spec.Subdomain != p.set.Spec.ServiceName || controller != nil && controller.Name != p.set.Name {
		return &apply.ForeignError{Kind: "Pod", Name: name}
	}
	_, err = p.pods.Edit(ctx, pod, func(pod *corev1.Pod) { pod.Labels = labels.Merge(pod.Labels, p.model.Names.MemberLabels()) })
	return err
}

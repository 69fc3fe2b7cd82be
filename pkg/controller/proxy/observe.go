package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/dbwright/dbwright/internal/kube/apply"
	resources "github.com/dbwright/dbwright/pkg/resources/proxy"
)

// observe finds the Deployment and its pods, after adopting those of the upstream operator. Adoption restarts
// nothing. If the Deployment is somebody else's, the Service would lead to that, so the error ends the pass.
func (p *pass) observe(ctx context.Context) (err error) {
	if service := p.services.Cached(p.key.Namespace, p.key.Name); service != nil && p.owner.Owns(service) {
		p.service = service
	}
	if p.deployment, err = p.deployments.Owned(ctx, p.owner, p.key.Name); p.deployment == nil {
		return err
	}
	p.model.KeepSelector(p.deployment.Spec.Selector)
	p.members = slices.DeleteFunc(p.pods.Labelled(p.model.Names.Label, p.key), p.stranger)

	// The upstream operator's ReplicaSet makes pods without our labels for as long as it has any.
	state := p.deployment.Status
	unseen := int(state.Replicas) > len(p.members) && (state.UpdatedReplicas < state.Replicas || resources.FilesOf(p.deployment.Spec.Template.Spec) == "")
	if unseen || apply.Inherited(p.deployment) {
		if err := p.adoptPods(ctx); err != nil {
			return err
		}
	}
	if apply.Inherited(p.deployment) {
		return p.adoptDeployment(ctx)
	}
	return nil
}

// stranger reports whether a pod is not the Deployment's, or is on its way out.
func (p *pass) stranger(pod *corev1.Pod) bool {
	set := metav1.GetControllerOfNoCopy(pod)
	return pod.DeletionTimestamp != nil || set == nil || set.Name != p.key.Name+"-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
}

func (p *pass) adoptPods(ctx context.Context) error {
	selector, err := metav1.LabelSelectorAsSelector(p.deployment.Spec.Selector)
	if err != nil {
		return err
	}
	list, err := p.env.Kube.CoreV1().Pods(p.key.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return fmt.Errorf("listing pods: %w", err)
	}
	p.members = nil
	for i := range list.Items {
		pod := &list.Items[i]
		if p.stranger(pod) {
			continue
		}
		p.members = append(p.members, pod)
		if marked := labels.Merge(pod.Labels, p.model.Names.Labels()); selector.Matches(marked) {
			_, errEdit := p.pods.Edit(ctx, pod, func(pod *corev1.Pod) { pod.Labels = marked })
			err = errors.Join(err, errEdit)
		}
	}
	return err
}

// adoptDeployment first brings into the cache what may have to be deleted, since nothing looks for that later.
func (p *pass) adoptDeployment(ctx context.Context) (err error) {
	marks := p.model.Names.Labels()
	_, errConfig := p.configMaps.Adopt(ctx, p.owner, p.key.Name, marks)
	_, errAutoscaler := p.autoscalers.Adopt(ctx, p.owner, p.key.Name, marks)
	for _, err := range []error{errConfig, errAutoscaler} {
		if err != nil && !apply.IsForeign(err) {
			return err
		}
	}
	p.deployment, err = p.deployments.Adopt(ctx, p.owner, p.key.Name, marks)
	return err
}

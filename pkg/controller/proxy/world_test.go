package proxy

import (
	"crypto/sha256"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
)

// playKubernetes stands in for the Deployment's controllers and the kubelet. Old pods go when new ones are ready.
func (f *fixture) playKubernetes() {
	ctx, pods, deployments := f.T.Context(), f.User.Kube.CoreV1().Pods(namespace), f.User.Kube.AppsV1().Deployments(namespace)
	d, err := deployments.Get(ctx, "demo", metav1.GetOptions{})
	if err != nil {
		return
	}
	hash := fmt.Sprintf("%.4x", sha256.Sum256(kubetest.Must(yaml.Marshal(d.Spec.Template))))
	broken := d.Spec.Template.Spec.Containers[0].Image == brokenImage
	wanted := map[string]bool{}
	for i := range *d.Spec.Replicas {
		pod := newPod(d, hash, fmt.Sprint("demo-", hash, "-", i), broken)
		wanted[pod.Name] = true
		_, _ = pods.Create(ctx, pod, metav1.CreateOptions{}) // It may exist.
	}
	next := appsv1.DeploymentStatus{ObservedGeneration: d.Generation, UpdatedReplicas: *d.Spec.Replicas}
	for _, pod := range kubetest.Must(pods.List(ctx, metav1.ListOptions{})).Items {
		switch {
		case pod.Status.Phase == corev1.PodFailed:
		case wanted[pod.Name] || broken:
			next.Replicas++
		default:
			kubetest.Must(0, pods.Delete(ctx, pod.Name, metav1.DeleteOptions{}))
		}
	}
	if !equality.Semantic.DeepEqual(d.Status, next) {
		d.Status = next
		_, _ = deployments.Update(ctx, d, metav1.UpdateOptions{}) // A conflict is retried by settle.
	}
}

func newPod(d *appsv1.Deployment, hash, name string, broken bool) *corev1.Pod {
	template := d.Spec.Template.DeepCopy()
	template.Name, template.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = name, hash
	template.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: d.Name + "-" + hash, UID: "set", Controller: new(true)}}
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: corev1.PodStatus{
		Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}},
	}}
	if broken {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "proxy", State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: "no such class"},
		}}}
	} else {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue})
	}
	return pod
}

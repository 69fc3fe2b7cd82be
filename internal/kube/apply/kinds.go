package apply

import (
	"bytes"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/dbwright/dbwright/internal/kube"
)

// The built-in kinds, each with what is peculiar to it. Every one that a controller makes must be watched.

// ConfigMaps returns the Kind of our ConfigMaps.
func ConfigMaps(env *kube.Env) *Kind[*corev1.ConfigMap] {
	return NewKind(corev1.SchemeGroupVersion.WithKind("ConfigMap"), env.Owned.Core().V1().ConfigMaps().TypedInformer(), env.Kube.CoreV1().ConfigMaps)
}

// NetworkPolicies returns the Kind of our NetworkPolicies.
func NetworkPolicies(env *kube.Env) *Kind[*networkingv1.NetworkPolicy] {
	return NewKind(networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy"),
		env.Owned.Networking().V1().NetworkPolicies().TypedInformer(), env.Kube.NetworkingV1().NetworkPolicies)
}

// Pods returns the Kind of our workloads' pods.
func Pods(env *kube.Env) *Kind[*corev1.Pod] {
	return NewKind(corev1.SchemeGroupVersion.WithKind("Pod"), env.Owned.Core().V1().Pods().TypedInformer(), env.Kube.CoreV1().Pods)
}

// Secrets returns the Kind of our Secrets. Their values are compared and not hashed, since whoever may
// see annotations could test guesses at a password against the hash.
func Secrets(env *kube.Env) *Kind[*corev1.Secret] {
	k := NewKind(corev1.SchemeGroupVersion.WithKind("Secret"), env.Owned.Core().V1().Secrets().TypedInformer(), env.Kube.CoreV1().Secrets)
	k.conceal = func(live, want *corev1.Secret) (hashed *corev1.Secret, equal bool) {
		hashed, equal = want.DeepCopy(), live != nil
		for key, value := range want.Data {
			hashed.Data[key], equal = nil, equal && bytes.Equal(live.Data[key], value)
		}
		return hashed, equal
	}
	return k
}

// Services returns the Kind of our Services.
func Services(env *kube.Env) *Kind[*corev1.Service] {
	k := NewKind(corev1.SchemeGroupVersion.WithKind("Service"), env.Owned.Core().V1().Services().TypedInformer(), env.Kube.CoreV1().Services)
	k.revert = func(live, want *corev1.Service) {
		if want.Spec.Type != corev1.ServiceTypeLoadBalancer { // Only a load balancer may have these.
			live.Spec.Type, live.Spec.LoadBalancerSourceRanges = want.Spec.Type, nil
			delete(live.Annotations, corev1.AnnotationLoadBalancerSourceRangesKey)
		}
		// Ports merge by number, so a renumbered one would stay beside ours, under the same name.
		for i := range live.Spec.Ports {
			for _, wanted := range want.Spec.Ports {
				if port := &live.Spec.Ports[i]; port.Name == wanted.Name {
					port.Port, port.Protocol = wanted.Port, wanted.Protocol
				}
			}
		}
	}
	return k
}

// StatefulSets returns the Kind of our StatefulSets.
func StatefulSets(env *kube.Env) *Kind[*appsv1.StatefulSet] {
	k := NewKind(appsv1.SchemeGroupVersion.WithKind("StatefulSet"), env.Owned.Apps().V1().StatefulSets().TypedInformer(), env.Kube.AppsV1().StatefulSets)
	k.revert = func(live, want *appsv1.StatefulSet) {
		live.Spec.UpdateStrategy = want.Spec.UpdateStrategy // OnDelete excludes the settings of a rolling update.
		for i := range live.Spec.Template.Spec.Containers {
			for _, wanted := range want.Spec.Template.Spec.Containers {
				// As with a Service's ports, and a probe may have only one kind of handler.
				if container := &live.Spec.Template.Spec.Containers[i]; container.Name == wanted.Name {
					container.Ports, container.ReadinessProbe = wanted.Ports, wanted.ReadinessProbe
				}
			}
		}
	}
	return k
}

// Budgets returns the Kind of our disruption budgets.
func Budgets(env *kube.Env) *Kind[*policyv1.PodDisruptionBudget] {
	k := NewKind(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
		env.Owned.Policy().V1().PodDisruptionBudgets().TypedInformer(), env.Kube.PolicyV1().PodDisruptionBudgets)
	k.revert = func(live, want *policyv1.PodDisruptionBudget) {
		live.Spec.MinAvailable, live.Spec.MaxUnavailable = want.Spec.MinAvailable, want.Spec.MaxUnavailable
	}
	return k
}

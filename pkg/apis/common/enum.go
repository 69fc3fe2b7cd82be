package common

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// OneOf returns the choice that value spells in any letter case. An empty value means the first.
func OneOf[T ~string](value T, choices ...T) (T, error) {
	for _, choice := range choices {
		if value == "" || strings.EqualFold(string(value), string(choice)) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("must be one of %v", choices)
}

// PullPolicy says when an image is pulled. Letter case does not matter.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="size(self) == 0 || self.lowerAscii() in ['always', 'never', 'ifnotpresent']",message="must be Always, Never or IfNotPresent"
type PullPolicy string

// Resolve returns the policy as a pod spells it, or the default.
func (p PullPolicy) Resolve() (corev1.PullPolicy, error) {
	return OneOf(corev1.PullPolicy(p), corev1.PullIfNotPresent, corev1.PullAlways, corev1.PullNever)
}

// ServiceType says how a Service is exposed. Letter case does not matter.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="size(self) == 0 || self.lowerAscii() in ['clusterip', 'nodeport', 'loadbalancer']",message="must be ClusterIP, NodePort or LoadBalancer"
type ServiceType string

// Resolve returns the type as a Service spells it, or the default.
func (t ServiceType) Resolve() (corev1.ServiceType, error) {
	return OneOf(corev1.ServiceType(t), corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
}

package workload

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ToolResources are those of a small helper container. They are complete, so that they satisfy any quota
// and keep the pod's QoS class.
func ToolResources() corev1.ResourceRequirements {
	amounts := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("64Mi")}
	return corev1.ResourceRequirements{Requests: amounts, Limits: amounts}
}

// Literal keeps the kubelet from expanding $(NAME) in an argument.
func Literal(argument string) string { return strings.ReplaceAll(argument, "$", "$$") }

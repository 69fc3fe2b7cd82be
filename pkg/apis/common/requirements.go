package common

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ResourceRequirements are a container's, with amounts that are text until they are parsed.
type ResourceRequirements struct {
	// +optional
	Requests map[corev1.ResourceName]Amount `json:"requests,omitempty"`
	// +optional
	Limits map[corev1.ResourceName]Amount `json:"limits,omitempty"`
	// Claims name ResourceClaims in the resource's namespace.
	// +optional
	// +listType=atomic
	Claims []corev1.ResourceClaim `json:"claims,omitempty"`
}

// Amount is so much of a resource: cores as in CPU, and all else as in Bytes.
//
// +kubebuilder:validation:Format=number-or-string
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]*\.?[0-9]+([eE]\+?[0-9]{1,2}|[KkMmGgTtPp][Ii]?)?)?$`
type Amount string

// Quantity parses the amount of that resource. An empty one is zero.
func (a Amount) Quantity(of corev1.ResourceName) (resource.Quantity, error) {
	if of == corev1.ResourceCPU {
		return CPU(a).Quantity()
	}
	return Bytes(a).Quantity()
}

// UnmarshalJSON accepts a string or a bare number.
func (a *Amount) UnmarshalJSON(data []byte) error { return (*Scalar)(a).UnmarshalJSON(data) }

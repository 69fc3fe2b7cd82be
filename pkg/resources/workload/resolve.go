package workload

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/dbwright/dbwright/pkg/apis/common"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// Resolve parses one field of a spec. If that fails, it adds to errs and returns zero.
func Resolve[In ~string, Out any](errs *field.ErrorList, path *field.Path, value In, parse func(In) (Out, error)) (zero Out) {
	out, err := parse(value)
	if err != nil {
		*errs = append(*errs, field.Invalid(path, string(value), err.Error()))
		return zero
	}
	return out
}

// Requirements parses a container's CPU and memory, and adds to errs what a pod would be refused for.
func Requirements(errs *field.ErrorList, path *field.Path, requests, limits v1.Compute) corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{Requests: compute(errs, path.Child("requests"), requests), Limits: compute(errs, path.Child("limits"), limits)}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		request := r.Requests[name]
		if limit, limited := r.Limits[name]; limited && request.Cmp(limit) > 0 {
			*errs = append(*errs, field.Invalid(path.Child("requests", string(name)), request.String(), "must not exceed its limit of "+limit.String()))
		}
	}
	return r
}

func compute(errs *field.ErrorList, path *field.Path, amounts v1.Compute) corev1.ResourceList {
	list := corev1.ResourceList{
		corev1.ResourceCPU:    Resolve(errs, path.Child("cpu"), amounts.CPU, common.CPU.Quantity),
		corev1.ResourceMemory: Resolve(errs, path.Child("memory"), amounts.Memory, common.Bytes.Quantity),
	}
	maps.DeleteFunc(list, func(_ corev1.ResourceName, q resource.Quantity) bool { return q.IsZero() })
	return list
}

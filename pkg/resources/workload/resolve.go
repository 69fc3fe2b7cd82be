package workload

import (
	"maps"
	"slices"
	"strings"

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

// Requirements is AnyRequirements for CPU and memory.
func Requirements(errs *field.ErrorList, path *field.Path, requests, limits v1.Compute) corev1.ResourceRequirements {
	amounts := func(c v1.Compute) map[corev1.ResourceName]common.Amount {
		return map[corev1.ResourceName]common.Amount{corev1.ResourceCPU: common.Amount(c.CPU), corev1.ResourceMemory: common.Amount(c.Memory)}
	}
	return AnyRequirements(errs, path, common.ResourceRequirements{Requests: amounts(requests), Limits: amounts(limits)})
}

// AnyRequirements parses a container's resources, and adds to errs what a pod would be refused for.
func AnyRequirements(errs *field.ErrorList, path *field.Path, given common.ResourceRequirements) corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{
		Requests: quantities(errs, path.Child("requests"), given.Requests),
		Limits:   quantities(errs, path.Child("limits"), given.Limits),
		Claims:   given.Claims,
	}
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if request, limit := r.Requests[name], r.Limits[name]; request.Cmp(limit) > 0 {
			*errs = append(*errs, field.Invalid(path.Child("requests", string(name)), request.String(), "must not exceed its limit of "+limit.String()))
		}
	}
	return r
}

func quantities(errs *field.ErrorList, path *field.Path, amounts map[corev1.ResourceName]common.Amount) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, given := range slices.Sorted(maps.Keys(amounts)) {
		name := given
		if lower := corev1.ResourceName(strings.ToLower(string(given))); lower == corev1.ResourceCPU || lower == corev1.ResourceMemory {
			name = lower
		}
		q := Resolve(errs, path.Child(string(given)), amounts[given], func(a common.Amount) (resource.Quantity, error) { return a.Quantity(name) })
		if earlier, repeated := list[name]; repeated && !earlier.Equal(q) {
			*errs = append(*errs, field.Duplicate(path, name))
		} else if !q.IsZero() {
			list[name] = q
		}
	}
	return list
}

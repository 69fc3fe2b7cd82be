// Package opengauss builds the objects and config files of an OpenGauss resource.
package opengauss

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/dbwright/dbwright/internal/naming"
	"github.com/dbwright/dbwright/pkg/apis/common"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// Model is a spec with its defaults filled in and its text parsed.
type Model struct {
	Names         naming.OpenGauss
	Engine        v1.Engine
	Standbys      int
	Durability    v1.Durability
	ReclaimPolicy v1.ReclaimPolicy

	FailoverTimeout, DiskTimeout time.Duration

	Image, AgentImage string
	PullPolicy        corev1.PullPolicy
	Resources         corev1.ResourceRequirements
	SharedMemory      resource.Quantity
	Pod               common.PodSettings

	Storage      resource.Quantity
	StorageClass string

	ServiceType     corev1.ServiceType
	ServiceMetadata common.Metadata
}

// FromResource resolves a resource. It repeats the schema's checks, because an object may have been
// stored under the upstream operator's looser one. A field that does not parse is left zero.
func FromResource(og *v1.OpenGauss, agentImage string) (Model, field.ErrorList) {
	spec, path := og.Spec, field.NewPath("spec")
	standbys := spec.OpenGauss.Worker.Replicas
	var errs field.ErrorList
	m := Model{
		Names:           naming.OpenGauss{Namespace: og.Namespace, Name: og.Name},
		Standbys:        int(min(max(standbys, 0), v1.MaxStandbys)),
		Image:           strings.TrimSpace(spec.Image),
		AgentImage:      agentImage,
		Pod:             spec.Pod,
		StorageClass:    spec.StorageClassName,
		ServiceMetadata: spec.Service.Metadata,

		Engine:        resolve(&errs, path.Child("engine"), spec.Engine, v1.Engine.Resolve),
		ReclaimPolicy: resolve(&errs, path.Child("reclaimPolicy"), spec.ReclaimPolicy, v1.ReclaimPolicy.Resolve),
		PullPolicy:    resolve(&errs, path.Child("imagePullPolicy"), spec.ImagePullPolicy, common.PullPolicy.Resolve),
		ServiceType:   resolve(&errs, path.Child("service", "type"), spec.Service.Type, common.ServiceType.Resolve),
		Storage:       resolve(&errs, path.Child("resources", "requests", "storage"), spec.Resources.Requests.Storage, volumeSize),
		SharedMemory:  resolve(&errs, path.Child("sharedMemory"), spec.SharedMemory, common.Bytes.Quantity),
		Durability: resolve(&errs, path.Child("durability"), spec.Durability,
			func(d v1.Durability) (v1.Durability, error) { return d.Resolve(standbys) }),
		Resources: corev1.ResourceRequirements{
			Requests: compute(&errs, path.Child("resources", "requests"), spec.Resources.Requests.Compute),
			Limits:   compute(&errs, path.Child("resources", "limits"), spec.Resources.EffectiveLimits()),
		},
	}
	// Members are looked after under an invalid spec too, so these two are never zero.
	m.FailoverTimeout = cmp.Or(resolve(&errs, path.Child("failover", "timeout"), spec.Failover.Timeout, common.Timeout.Duration), v1.DefaultFailoverTimeout)
	m.DiskTimeout = cmp.Or(resolve(&errs, path.Child("failover", "diskTimeout"), spec.Failover.DiskTimeout, common.Timeout.Duration), v1.DefaultDiskTimeout)
	if m.SharedMemory.IsZero() {
		m.SharedMemory = *resource.NewQuantity(max(m.Memory()/2, 256<<20), resource.BinarySI)
	}

	if len(og.Name) > v1.MaxNameLength || len(validation.IsDNS1035Label(og.Name)) > 0 {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), og.Name,
			fmt.Sprintf("must start with a letter, hold no dot and have at most %d characters", v1.MaxNameLength)))
	}
	if primaries := spec.OpenGauss.Master.Replicas; primaries != 1 {
		errs = append(errs, field.Invalid(path.Child("opengauss", "master", "replicas"), primaries,
			"a cluster has one primary, because two would accept conflicting writes"))
	}
	if int64(m.Standbys) != standbys {
		errs = append(errs, field.Invalid(path.Child("opengauss", "worker", "replicas"), standbys, validation.InclusiveRangeError(0, v1.MaxStandbys)))
	}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		request := m.Resources.Requests[name]
		if limit, limited := m.Resources.Limits[name]; limited && request.Cmp(limit) > 0 {
			errs = append(errs, field.Invalid(path.Child("resources", "requests", string(name)), request.String(), "must not exceed its limit of "+limit.String()))
		}
	}
	return m, errs
}

// Memory returns the bytes that a member may count on, or 0 if the spec does not say.
func (m Model) Memory() int64 {
	return cmp.Or(m.Resources.Limits.Memory().Value(), m.Resources.Requests.Memory().Value())
}

func resolve[In ~string, Out any](errs *field.ErrorList, path *field.Path, value In, parse func(In) (Out, error)) (zero Out) {
	out, err := parse(value)
	if err != nil {
		*errs = append(*errs, field.Invalid(path, string(value), err.Error()))
		return zero
	}
	return out
}

func volumeSize(text common.Bytes) (resource.Quantity, error) {
	size, err := text.Quantity()
	if err == nil && size.Value() < 1<<20 {
		err = errors.New("is too small for a database; add a unit, as in 10Gi")
	}
	return size, err
}

func compute(errs *field.ErrorList, path *field.Path, amounts v1.Compute) corev1.ResourceList {
	list := corev1.ResourceList{
		corev1.ResourceCPU:    resolve(errs, path.Child("cpu"), amounts.CPU, common.CPU.Quantity),
		corev1.ResourceMemory: resolve(errs, path.Child("memory"), amounts.Memory, common.Bytes.Quantity),
	}
	maps.DeleteFunc(list, func(_ corev1.ResourceName, q resource.Quantity) bool { return q.IsZero() })
	return list
}

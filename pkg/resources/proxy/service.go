package proxy

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/dbwright/dbwright/pkg/resources/workload"
)

// Service returns the proxies' Service. The cluster IP stays unset, as does a node port that the user left
// out, so the API server keeps its own.
//
// A port leads to the pods' port by name, so that old and new pods both serve while its number changes. It
// goes by number until declared says that every pod has that name.
func Service(m Model, declared func(name string) bool) *corev1.Service {
	service := &corev1.Service{
		ObjectMeta: workload.Decorate(m.meta(), m.Service),
		Spec:       corev1.ServiceSpec{Type: m.ServiceType, Selector: maps.Clone(m.Selector.MatchLabels)},
	}
	if len(m.Selector.MatchExpressions) > 0 { // A Service has none.
		service.Spec.Selector = m.Names.Labels()
	}
	for _, p := range m.Ports {
		port := corev1.ServicePort{Name: p.Name, Protocol: p.Protocol, Port: p.Service, TargetPort: intstr.FromInt32(p.Container)}
		if name := m.containerPort(p).Name; declared(name) {
			port.TargetPort = intstr.FromString(name)
		}
		if m.ServiceType != corev1.ServiceTypeClusterIP {
			port.NodePort = p.Node
		}
		service.Spec.Ports = append(service.Spec.Ports, port)
	}
	return service
}

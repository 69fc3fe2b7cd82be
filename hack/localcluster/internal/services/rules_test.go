package services

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func endpoint(address string, ready bool) discoveryv1.Endpoint {
	return discoveryv1.Endpoint{Addresses: []string{address}, Conditions: discoveryv1.EndpointConditions{Ready: &ready}}
}

func slice(namespace string, endpoints ...discoveryv1.Endpoint) *discoveryv1.EndpointSlice {
	return &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: map[string]string{discoveryv1.LabelServiceName: "db"}},
		Ports: []discoveryv1.EndpointPort{
			{Name: new("metrics"), Port: new(int32(9187))}, {Name: new("sql"), Port: new(int32(5432))},
		},
		Endpoints: endpoints,
	}
}

func TestRules(t *testing.T) {
	a, b := endpoint("10.244.1.2", true), endpoint("10.244.2.2", true)
	for _, tc := range []struct {
		name, clusterIP string
		nodePort        int32
		slices          []*discoveryv1.EndpointSlice
		want            []string
	}{
		{
			name: "ready endpoints get equal shares, once each and in order", clusterIP: "10.96.0.7",
			slices: []*discoveryv1.EndpointSlice{slice("shop", b, a), slice("shop", a)},
			want: []string{
				"ip daddr 10.96.0.7 tcp dport 80 numgen random mod 2 0 dnat to 10.244.1.2:5432",
				"ip daddr 10.96.0.7 tcp dport 80 numgen random mod 1 0 dnat to 10.244.2.2:5432",
				"ct status dnat ip saddr 10.244.1.2 ip daddr 10.244.1.2 masquerade",
				"ct status dnat ip saddr 10.244.2.2 ip daddr 10.244.2.2 masquerade",
			},
		},
		{
			name: "a node port leads to the same endpoints", clusterIP: "10.96.0.7", nodePort: 30080,
			slices: []*discoveryv1.EndpointSlice{slice("shop", a)},
			want: []string{
				"ip daddr 10.96.0.7 tcp dport 80 numgen random mod 1 0 dnat to 10.244.1.2:5432",
				"ip daddr 10.200.0.11 tcp dport 30080 numgen random mod 1 0 dnat to 10.244.1.2:5432",
				"ct status dnat ip saddr 10.244.1.2 ip daddr 10.244.1.2 masquerade",
			},
		},
		{
			name: "an endpoint that is not ready gets nothing", clusterIP: "10.96.0.7",
			slices: []*discoveryv1.EndpointSlice{slice("shop", endpoint("10.244.1.2", false))},
		},
		{
			name: "a namesake in another namespace gets nothing", clusterIP: "10.96.0.7",
			slices: []*discoveryv1.EndpointSlice{slice("other", a)},
		},
		{
			name: "a headless Service has no rules", clusterIP: corev1.ClusterIPNone,
			slices: []*discoveryv1.EndpointSlice{slice("shop", a)},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			service := &corev1.Service{
				ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"},
				Spec: corev1.ServiceSpec{ClusterIP: tc.clusterIP, Ports: []corev1.ServicePort{
					{Name: "sql", Protocol: corev1.ProtocolTCP, Port: 80, NodePort: tc.nodePort},
				}},
			}
			cidr := netip.MustParsePrefix("10.96.0.0/16")
			routes := routesOf([]*corev1.Service{service}, tc.slices, netip.MustParseAddr("10.200.0.11"))
			var added []string
			for line := range strings.Lines(render(routes, cidr)) {
				if !strings.Contains(render(nil, cidr), line) {
					added = append(added, strings.TrimSpace(line))
				}
			}
			if diff := cmp.Diff(tc.want, added); diff != "" {
				t.Errorf("rules (-want +got):\n%s", diff)
			}
		})
	}
}

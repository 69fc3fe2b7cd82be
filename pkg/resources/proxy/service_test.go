package proxy

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestTheServiceReachesReadyPodsWhileAPortChanges(t *testing.T) {
	m, _ := node(t, "spec: {portBindings: [{name: new, containerPort: 2, servicePort: 9}]}")
	pod := func(port string) *corev1.Pod {
		return decode[corev1.Pod]("spec: {containers: [{ports: [" + port + "]}]}")
	}
	current, renamed, renumbered, both := pod("{name: new, containerPort: 2}"), pod("{containerPort: 2}"), pod("{name: new, containerPort: 1}"), pod("{name: old, containerPort: 1}")
	for _, tc := range []struct {
		name, last string
		ready      []*corev1.Pod
		want       string
	}{
		{"a new number", "new", []*corev1.Pod{renumbered}, "new"},
		{"a new name", "old", []*corev1.Pod{renamed}, "2"},
		{"a new name, half-way", "2", []*corev1.Pod{renamed, current}, "2"},
		{"a new name, at the end", "2", []*corev1.Pod{current}, "new"},
		{"both", "old", []*corev1.Pod{both}, "old"},
		{"both, from a number", "1", []*corev1.Pod{both}, "1"},
		{"both, once a new pod is ready", "old", []*corev1.Pod{both, current}, "new"},
	} {
		live := decode[corev1.Service](fmt.Sprintf("spec: {ports: [{name: old, port: 8, targetPort: %s}]}", tc.last))
		if got := Service(m, live, Pods{All: append(tc.ready, current), Ready: tc.ready}).Spec.Ports[0].TargetPort; got.String() != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, &got, tc.want)
		}
	}
}

package podspec

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Hostname is cut to the length of a DNS label, as a kubelet cuts it.
func Hostname(pod *corev1.Pod) string {
	name := cmp.Or(pod.Spec.Hostname, pod.Name)
	return strings.TrimRight(name[:min(len(name), validation.DNS1123LabelMaxLength)], "-.")
}

// Hosts gives the pod's /etc/hosts.
func Hosts(pod *corev1.Pod, address netip.Addr) string {
	names := Hostname(pod)
	if pod.Spec.Subdomain != "" {
		names = fmt.Sprintf("%[1]s.%[2]s.%[3]s.svc.cluster.local\t%[1]s", names, pod.Spec.Subdomain, pod.Namespace)
	}
	var hosts strings.Builder
	fmt.Fprintf(&hosts, "127.0.0.1\tlocalhost\n::1\tlocalhost ip6-localhost ip6-loopback\n%s\t%s\n", address, names)
	for _, alias := range pod.Spec.HostAliases {
		fmt.Fprintf(&hosts, "%s\t%s\n", alias.IP, strings.Join(alias.Hostnames, "\t"))
	}
	return hosts.String()
}

// ResolvConf gives the pod's /etc/resolv.conf.
func ResolvConf(pod *corev1.Pod, server netip.Addr) string {
	return fmt.Sprintf("search %s.svc.cluster.local svc.cluster.local cluster.local\nnameserver %s\noptions ndots:5\n",
		pod.Namespace, server)
}

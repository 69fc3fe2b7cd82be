package services

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// A route spreads new connections to one address over the ready endpoints behind it.
type route struct {
	protocol corev1.Protocol
	from     netip.AddrPort
	to       []netip.AddrPort
}

// routesOf gives its routes in a fixed order, so that unchanged Services render to unchanged rules.
func routesOf(services []*corev1.Service, all []*discoveryv1.EndpointSlice, nodeAddress netip.Addr) []route {
	slicesOf := map[types.NamespacedName][]*discoveryv1.EndpointSlice{}
	for _, slice := range all {
		service := types.NamespacedName{Namespace: slice.Namespace, Name: slice.Labels[discoveryv1.LabelServiceName]}
		slicesOf[service] = append(slicesOf[service], slice)
	}
	var routes []route
	for _, service := range services {
		clusterIP, err := netip.ParseAddr(service.Spec.ClusterIP)
		if err != nil {
			continue // headless, or an ExternalName
		}
		own := slicesOf[types.NamespacedName{Namespace: service.Namespace, Name: service.Name}]
		for _, port := range service.Spec.Ports {
			to := readyEndpoints(own, port.Name)
			routes = append(routes, route{port.Protocol, netip.AddrPortFrom(clusterIP, uint16(port.Port)), to})
			if port.NodePort != 0 {
				routes = append(routes, route{port.Protocol, netip.AddrPortFrom(nodeAddress, uint16(port.NodePort)), to})
			}
		}
	}
	slices.SortFunc(routes, func(a, b route) int {
		return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.protocol, b.protocol))
	})
	return routes
}

func readyEndpoints(own []*discoveryv1.EndpointSlice, portName string) []netip.AddrPort {
	var ready []netip.AddrPort
	for _, slice := range own {
		i := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool {
			return ptr.Deref(p.Name, "") == portName && p.Port != nil
		})
		if i < 0 {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			address, err := netip.ParseAddr(endpoint.Addresses[0])
			if err == nil && address.Is4() && ptr.Deref(endpoint.Conditions.Ready, true) {
				ready = append(ready, netip.AddrPortFrom(address, uint16(*slice.Ports[i].Port)))
			}
		}
	}
	slices.SortFunc(ready, netip.AddrPort.Compare)
	return slices.Compact(ready)
}

// ruleset replaces the table's rules in one transaction. Open connections stay with their endpoint.
//
// A packet that still has a Service address after translation had nowhere to go, and is refused.
// Replies must come back through this namespace to be translated, which takes masquerading for
// node ports and for a pod that reaches itself.
const ruleset = `table ip services
flush table ip services
table ip services {
	chain translate {
%[2]s	}
	chain refuse {
		ip daddr %[1]s ct state new meta l4proto tcp reject with tcp reset
		ip daddr %[1]s ct state new reject
	}
	chain prerouting { type nat hook prerouting priority -100; jump translate; }
	chain output { type nat hook output priority -100; jump translate; }
	chain filter-forward { type filter hook forward priority 0; jump refuse; }
	chain filter-output { type filter hook output priority 0; jump refuse; }
	chain postrouting {
		type nat hook postrouting priority 100;
		ct status dnat ct original ip daddr != %[1]s masquerade
%[3]s	}
}
`

func render(routes []route, cidr netip.Prefix) string {
	var translate, hairpin strings.Builder
	endpoints := map[netip.Addr]bool{}
	for _, r := range routes {
		for i, to := range r.to {
			// Taking one in n, then one in n-1 of the rest, and so on, gives each an equal share.
			fmt.Fprintf(&translate, "\t\tip daddr %s %s dport %d numgen random mod %d 0 dnat to %s\n",
				r.from.Addr(), strings.ToLower(string(r.protocol)), r.from.Port(), len(r.to)-i, to)
			endpoints[to.Addr()] = true
		}
	}
	for _, address := range slices.SortedFunc(maps.Keys(endpoints), netip.Addr.Compare) {
		fmt.Fprintf(&hairpin, "\t\tct status dnat ip saddr %[1]s ip daddr %[1]s masquerade\n", address)
	}
	return fmt.Sprintf(ruleset, cidr, &translate, &hairpin)
}

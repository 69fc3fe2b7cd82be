// Package services stands in for kube-proxy. Each node runs its own, so a node that is cut off
// goes on forwarding to the endpoints that it last saw.
package services

import (
	"context"
	"fmt"
	"net/netip"
	"os/exec"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	corelisters "k8s.io/client-go/listers/core/v1"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"

	"github.com/dbwright/dbwright/hack/localcluster/internal/loop"
)

// A Forwarder keeps the nftables rules of its network namespace in step with the cluster's Services.
type Forwarder struct {
	address  netip.Addr
	cidr     netip.Prefix
	services corelisters.ServiceLister
	slices   discoverylisters.EndpointSliceLister
	changed  loop.Signal
	applied  string
}

// NewForwarder forwards the Service addresses in cidr, and node ports on address.
func NewForwarder(factory informers.SharedInformerFactory, address netip.Addr, cidr netip.Prefix) *Forwarder {
	services, slices := factory.Core().V1().Services(), factory.Discovery().V1().EndpointSlices()
	f := &Forwarder{address: address, cidr: cidr, services: services.Lister(), slices: slices.Lister()}
	f.changed.Follow(services.Informer(), slices.Informer())
	return f
}

// Run implements loop.Runner.
func (f *Forwarder) Run(ctx context.Context) error {
	f.changed.Repeat(ctx, "services", f.sync)
	return nil
}

func (f *Forwarder) sync(ctx context.Context) error {
	services, err := f.services.List(labels.Everything())
	if err != nil {
		return err
	}
	slices, err := f.slices.List(labels.Everything())
	if err != nil {
		return err
	}
	rules := render(routesOf(services, slices, f.address), f.cidr)
	if rules == f.applied {
		return nil
	}
	nft := exec.CommandContext(ctx, "nft", "--file", "-")
	nft.Stdin = strings.NewReader(rules)
	if out, err := nft.CombinedOutput(); err != nil {
		return fmt.Errorf("nft: %w: %s", err, out)
	}
	f.applied = rules
	return nil
}

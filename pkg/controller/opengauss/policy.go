package opengauss

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

const reasonClientsBlocked = "ClientsBlocked"

// syncPolicy keeps the members' NetworkPolicy. It needs no word from an agent, since an old policy may
// be what keeps the controller from them.
func (p *pass) syncPolicy(ctx context.Context) {
	asked := p.og.Spec.NetworkPolicy
	want := resources.NetworkPolicy(p.model, resources.Callers{Asked: asked, Controller: p.controllerPods, Roots: p.roots()})
	if want == nil {
		p.guarded = true
		if err := p.policies.Remove(ctx, p.owner, p.model.Names.NetworkPolicy()); err != nil {
			p.report.Advise(v1.ConditionNetworkPolicyReady, err)
		}
		return
	}
	_, err := p.policies.Apply(ctx, p.owner, want)
	p.guarded = err == nil
	if kind := p.model.ServiceType; p.guarded && kind != corev1.ServiceTypeClusterIP && (asked == nil || len(asked.Clients) == 0) {
		err = status.Advisef(reasonClientsBlocked,
			"spec.service.type is %s, but only pods of this namespace are admitted; list the others in spec.networkPolicy.clients, as an ipBlock", kind)
	}
	p.report.Add(v1.ConditionNetworkPolicyReady, err)
}

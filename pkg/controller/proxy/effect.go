package proxy

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	resources "github.com/dbwright/dbwright/pkg/resources/proxy"
)

// reviewConfig says how much of the config the pods go by. Only one that lets anybody in is not Ready for it.
func (p *pass) reviewConfig(ctx context.Context) {
	if p.config == nil {
		p.report.Advise(v1alpha1.ConditionConfigInEffect, status.Problemf(status.ReasonWaiting, "there is no config to compare with"))
		return
	}
	effect := p.effectOfConfig(ctx)
	record := p.report.Advise
	if problem, ok := errors.AsType[*status.Problem](effect); ok && problem.Reason == reasonOpen {
		record = p.report.Add
	}
	record(v1alpha1.ConditionConfigInEffect, errors.Join(effect, p.storeLogin(ctx, p.config)))

	var caveats error
	if list := resources.Caveats(p.model, p.config.server); len(list) > 0 {
		caveats = status.Problemf("Caveats", "%s", strings.Join(list, "; "))
	}
	p.report.Advise(v1alpha1.ConditionFullySupported, caveats)
}

// effectOfConfig also moves the login on, once the new one works. In Cluster mode only a login shows that,
// since the registry outranks the file.
func (p *pass) effectOfConfig(ctx context.Context) error {
	c := p.config
	if c.login.Proven != "" {
		c.login = c.login.With(c.server)
		return nil
	}
	current := func(pod *corev1.Pod) bool { return resources.FilesOf(pod.Spec) == c.files }
	witness := slices.IndexFunc(p.members, pods.Ready)
	if witness < 0 || slices.ContainsFunc(p.members, func(pod *corev1.Pod) bool { return !current(pod) }) {
		return status.Problemf(status.ReasonWaiting, "not every pod has started with this config")
	}
	if c.server.Repository == "" {
		c.login = c.login.With(c.server)
		return nil
	}

	v, known := p.auditor.Ask(ctx, p.key, "", inquiry{pod: pods.AddressOf(p.members[witness]), port: p.model.SQLPort, server: c.server, kept: c.login})
	if !known {
		if last := meta.FindStatusCondition(standard(p.was.Conditions), v1alpha1.ConditionConfigInEffect); last != nil && slices.Contains([]string{reasonOutranked, reasonUnverified, reasonOpen}, last.Reason) {
			return status.Problemf(last.Reason, "%s", last.Message) // A new controller's first look must not make it flicker.
		}
		return status.Problemf(status.ReasonWaiting, "a pod is being asked for its config")
	}
	if v.loginWorks {
		c.login = c.login.With(c.server)
	}
	if v.problem != nil {
		return v.problem
	}
	c.login.Proven = p.proofOf(c.files)
	return nil
}

package opengauss

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const (
	reasonParametersRefused = "ParametersRefused"
	// restartPeriod is how often the request for a restart is repeated, while the primary makes its checkpoint.
	restartPeriod = time.Second
)

// provenParameters returns the last of the ConfigMap's parameters that a primary has run with.
func (p *pass) provenParameters() api.Parameters {
	config := p.configMaps.Cached(p.key.Namespace, p.model.Names.Config())
	if config == nil || !p.owner.Owns(config) {
		return api.Parameters{}
	}
	offer, _ := api.ParseOffer(config.Data[api.ParametersFile]) // One that an edit has broken has none.
	if primary := p.primary(); primary.serving() && primary.Report.Parameters.Applied(offer.Wanted.Version) {
		return offer.Wanted
	}
	return offer.Proven
}

// parametersAgreed reports whether every server that runs has taken the spec's parameters. Only then may one
// restart for them, so those that keep a server from starting go no further than the first. A dead kubelet
// delivers none.
func (p *pass) parametersAgreed() bool {
	return p.invalid == nil && !slices.ContainsFunc(p.members[:p.model.Standbys+1], func(m member) bool {
		return p.objection(m) != "" || m.serving() && !m.Lingers() && m.Report.Parameters.Version != p.model.Parameters.Version
	})
}

func (p *pass) objection(m member) string {
	if m.Report == nil || m.Report.Parameters.Version != p.model.Parameters.Version {
		return ""
	}
	return m.Report.Parameters.Refusal
}

// markRestarts leaves the members whose settings wait for a restart to the rolling update, which raises a
// limit on the standbys first. A primary that is to lower one restarts in place instead, and only after
// that do its standbys report it as pending.
func (p *pass) markRestarts() {
	if !p.parametersAgreed() {
		return
	}
	for i := range p.members[:p.model.Standbys+1] {
		m := &p.members[i]
		if m.serving() && len(m.Report.Parameters.Pending) > 0 && !p.lowersInPlace(*m) {
			m.Outdated = true
		}
	}
}

func (p *pass) lowersInPlace(m member) bool {
	return m.Name == p.cluster.Record.Primary && m.serving() && len(m.Report.Parameters.Excess) > 0
}

// syncParameters has the primary lower its limits once nothing else is under way, and says how far the
// members have come. Parameters that they refuse leave the cluster Ready.
func (p *pass) syncParameters(ctx context.Context) error {
	if p.invalid != nil {
		return status.Advisef(status.ReasonWaiting, "waiting for a valid spec")
	}
	if err := p.parameterRefusals(); err != nil {
		return err
	}
	var restartErr error
	if primary := p.primary(); p.parametersAgreed() && p.lowersInPlace(primary) && p.cluster.Steady() {
		epoch := p.cluster.Record.Epoch
		restartErr = p.orders.Start(ctx, p.key, primary.Name+"/restart", primary.agent.task(func(ctx context.Context, agent agentClient) error {
			if err := p.confirmRecord(ctx); err != nil {
				return err
			}
			if err := agent.Restart(ctx, epoch); err != nil {
				return err
			}
			linger(ctx, restartPeriod)
			return nil
		}))
	}
	if steps := p.parameterSteps(); len(steps) > 0 {
		if restartErr != nil {
			steps = append(steps, restartErr.Error())
		}
		return status.Advisef(status.ReasonWaiting, "%s", strings.Join(steps, "; "))
	}
	return nil
}

// parameterRefusals quotes each objection once.
func (p *pass) parameterRefusals() error {
	var objections []string
	refusers := map[string][]string{}
	for _, m := range p.members[:p.model.Standbys+1] {
		if objection := p.objection(m); objection != "" {
			if refusers[objection] = append(refusers[objection], m.Name); len(refusers[objection]) == 1 {
				objections = append(objections, objection)
			}
		}
	}
	var errs []error
	for _, objection := range objections {
		errs = append(errs, status.Advisef(reasonParametersRefused, "%s (the last good parameters stay on %s)", objection, strings.Join(refusers[objection], ", ")))
	}
	return errors.Join(errs...)
}

// parameterSteps says what each member has yet to do. One that has stopped since they were all done has nothing.
func (p *pass) parameterSteps() (steps []string) {
	last := meta.FindStatusCondition(p.og.Status.Conditions, v1.ConditionParametersApplied)
	done := last != nil && last.Status == metav1.ConditionTrue && last.ObservedGeneration == p.og.Generation
	for _, m := range p.members[:p.model.Standbys+1] {
		if !m.serving() {
			if !done {
				steps = append(steps, "the server of "+m.Name+" does not run")
			}
			continue
		}
		switch r := m.Report.Parameters; {
		case r.Version != p.model.Parameters.Version:
			steps = append(steps, m.Name+" has yet to read the change")
		case len(r.Pending) > 0:
			steps = append(steps, fmt.Sprintf("%s is to restart for %s", m.Name, strings.Join(r.Pending, ", ")))
		case len(r.Excess) > 0:
			steps = append(steps, fmt.Sprintf("%s lowers %s after the primary", m.Name, strings.Join(r.Excess, ", ")))
		}
	}
	return steps
}

package opengauss

import (
	"strings"

	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/naming"
)

// dueRestarts names the members that are known to restart soon, or returns nil. Whoever waits for Ready
// would otherwise go ahead, and lose their connection a moment later.
func (p *pass) dueRestarts() error {
	if p.set == nil || status.Paused(p.og) != nil {
		return nil
	}
	refused := p.parameterRefusals() != nil // Then none restarts for its parameters.
	var due []string
	for _, m := range p.members[:p.model.Standbys+1] {
		// The StatefulSet takes a moment to mark the pods that a new template outdates.
		outdated := m.Outdated || m.pod != nil && m.pod.Annotations[naming.SpecAnnotation] != p.set.Spec.Template.Annotations[naming.SpecAnnotation]
		pending := !refused && m.serving() && len(m.Report.Parameters.Pending)+len(m.Report.Parameters.Excess) > 0
		if outdated || pending || p.cluster.Discards(m.Member) {
			due = append(due, m.Name)
		}
	}
	if len(due) == 0 {
		return nil
	}
	return status.Problemf(status.ReasonUpdating, "a restart is due for %s; PodsCurrent and ParametersApplied tell why", strings.Join(due, ", "))
}

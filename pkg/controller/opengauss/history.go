package opengauss

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const reasonDataPreserved = "DataPreserved"

// describeHistory adds the condition HistoryIntact, if a member holds or may hold commits that the primary lacks.
func (p *pass) describeHistory() {
	var problems []error
	last, unseen := p.lastCondition(v1.ConditionHistoryIntact), false
	for _, m := range p.members {
		if m.Report == nil {
			unseen = unseen || m.MayHoldData && strings.Contains(last.Message, m.Name+" had data")
			continue
		}
		for _, folder := range m.Report.Preserved {
			problems = append(problems, status.Advisef(reasonDataPreserved,
				"%s had data that may hold commits which the primary lacks, and keeps it in %s; take from it what you need, and then delete it",
				m.Name, path.Join(api.VolumeDir, folder)))
		}
	}
	if unseen { // What a member last told still holds while it is away, as in hibernation.
		p.report.Add(v1.ConditionHistoryIntact, status.Advisef(reasonDataPreserved, "%s", last.Message))
		return
	}
	for _, m := range p.members[:p.cluster.Size()] {
		if slices.ContainsFunc(p.cluster.Record.Unheard, func(u v1.Unheard) bool { return u.Member == m.Name }) {
			problems = append(problems, status.Advisef(status.ReasonWaiting,
				"an election went ahead without %s; if it returns with more log than the winner had, its data is preserved", m.Name))
		}
	}
	if len(problems) > 0 {
		p.report.Add(v1.ConditionHistoryIntact, errors.Join(problems...))
	}
}

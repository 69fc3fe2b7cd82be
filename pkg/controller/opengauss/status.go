package opengauss

import (
	"cmp"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// nextStatus gathers what the parts have found, and concludes the report.
func (p *pass) nextStatus() v1.OpenGaussStatus {
	record, names := p.cluster.Record, p.model.Names
	next := v1.OpenGaussStatus{
		Primary:             record.Primary,
		Replication:         record.Replication,
		Requests:            record.Requests,
		Database:            p.og.Status.Database,
		Owner:               p.og.Status.Owner,
		UserCredentials:     p.userCredentials,
		Backup:              p.backupSummary,
		FromBackup:          p.fromBackup,
		CredentialsVersion:  p.credentialsInForce(),
		BootstrapVersion:    p.reviewBootstrap(),
		Selector:            labels.Set(names.RoleLabels(string(api.Standby))).String(),
		MasterStatefulset:   names.StatefulSet(),
		ReplicasStatefulset: names.StatefulSet(),
		ReadyMycat:          strconv.Itoa(p.readyMycat),
		Routes:              p.routes,
	}
	if record.SystemID != "" {
		next.Database, next.Owner = cmp.Or(next.Database, p.account.Database), cmp.Or(next.Owner, p.account.Owner)
	}
	if record.Primary != "" {
		next.PersistentVolumeClaimName = names.Claim(record.Primary)
	}
	p.describeMembers(&next)
	return next
}

// describeMembers sets what a status says of the members, and concludes the report.
func (p *pass) describeMembers(next *v1.OpenGaussStatus) {
	record := p.cluster.Record
	next.Members, next.MasterIPs, next.ReplicasIPs, next.Standbys = nil, nil, nil, 0
	var unready []memberProblem
	ready := map[api.Role]int{}
	for i, m := range p.members {
		if i >= p.cluster.Size() && m.pod == nil {
			continue
		}
		var role api.Role
		switch {
		case m.Name == record.Primary && !record.Fencing():
			role, next.MasterIPs = api.Primary, appendSet(nil, m.Address)
		case record.Epoch != 0:
			role, next.ReplicasIPs = api.Standby, appendSet(next.ReplicasIPs, m.Address)
			if m.pod != nil {
				next.Standbys++
			}
		}
		described := v1.MemberStatus{Name: m.Name, Role: string(role), Ready: true}
		if problem := p.diagnose(m); problem == nil {
			ready[role]++
		} else {
			described.Ready, described.Reason, described.Message = false, problem.Reason, status.Clip(problem.Message)
			if i <= p.model.Standbys {
				unready = append(unready, memberProblem{m.Name, p.excused(m, problem), problem})
			}
		}
		next.Members = append(next.Members, described)
	}
	next.ReadyMaster, next.ReadyReplicas = strconv.Itoa(ready[api.Primary]), strconv.Itoa(ready[api.Standby])
	p.describeHibernation()
	p.describeHistory()
	p.report.Add(v1.ConditionAgentsCurrent, p.reviewAgents())
	health, preparedness := p.asPlanned(unready, p.health(unready, len(next.Members)), p.preparedness())
	p.report.Add(v1.ConditionFailoverReady, preparedness)
	p.report.Conclude(cmp.Or(health, p.accountTrouble(), p.unrouted))
}

// state sums up a concluded report.
func (p *pass) state() v1.State {
	if p.report.Blocker != nil {
		return v1.StateNotReady
	}
	return v1.StateReady
}

func appendSet(list []string, value string) []string {
	if value == "" {
		return list
	}
	return append(list, value)
}

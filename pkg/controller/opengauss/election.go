package opengauss

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// sketchElection makes the rest of a status agree with the election in its record, in the same write. The
// leader, which describes it fully, may be what has failed.
func (p *pass) sketchElection(og *v1.OpenGauss) {
	s, record := &og.Status, recordOf(og)
	problem := describeElection(record)
	deny := func(kind, reason string) {
		meta.SetStatusCondition(&s.Conditions, metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: problem.Message, ObservedGeneration: og.Generation,
		})
	}
	s.State = v1.StateNotReady
	deny(v1.ConditionReady, problem.Reason)
	if meta.IsStatusConditionTrue(s.Conditions, v1.ConditionFailoverReady) {
		deny(v1.ConditionFailoverReady, status.ReasonWaiting)
	}

	s.MasterIPs, s.ReplicasIPs = nil, nil
	ready := map[string]int{}
	for i := range s.Members {
		described := &s.Members[i]
		var m member
		if found := slices.IndexFunc(p.members, func(m member) bool { return m.Name == described.Name }); found >= 0 {
			m = p.members[found]
		}
		leads := m.Name == record.Primary && !record.Fencing()
		switch {
		case leads && !record.Electing() && m.PodReady:
			*described = v1.MemberStatus{Name: described.Name, Ready: true}
		case leads != (described.Role == string(api.Primary)):
			described.Ready, described.Reason, described.Message = false, problem.Reason, problem.Message
		}
		if leads {
			described.Role, s.MasterIPs = string(api.Primary), appendSet(nil, m.Address)
			s.PersistentVolumeClaimName = p.model.Names.Claim(m.Name)
		} else {
			described.Role, s.ReplicasIPs = string(api.Standby), appendSet(s.ReplicasIPs, m.Address)
		}
		if described.Ready {
			ready[described.Role]++
		}
	}
	s.ReadyMaster, s.ReadyReplicas = strconv.Itoa(ready[string(api.Primary)]), strconv.Itoa(ready[string(api.Standby)])
}

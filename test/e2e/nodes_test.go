//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	h "github.com/dbwright/dbwright/test/harness"
)

// expectNoWarning checks the events that the controller has recorded.
func expectNoWarning(t *testing.T, ns *h.Namespace) {
	t.Helper()
	equal(t, "the warnings", ns.Kubectl("get", "events", "--field-selector=source=dbwright,type=Warning",
		"-o", `jsonpath={range .items[*]}{.reason}: {.message}{"\n"}{end}`), "")
}

func TestPrimaryLeavesANodeThatFails(t *testing.T) {
	long(t)
	ns := alone(t)
	ns.Start()
	ns.AwaitWhole()
	writers := ns.Load(1)

	_, node := ns.Primary()
	ns.Kubectl("taint", "node", node, "karpenter.sh/disrupted:NoSchedule")
	untaint := func() { _, _ = ns.Try("", "taint", "node", node, "karpenter.sh/disrupted-") }
	t.Cleanup(untaint)
	ns.AwaitEvent("SwitchedOver", "tainted for removal")
	untaint()
	epoch := ns.AwaitWhole().Replication.Epoch
	expectNoWarning(t, ns)

	old, dead := ns.Primary()
	resume := h.Fault(t, "hang-kubelet", dead)
	ns.AwaitEvent("SwitchedOver", "because the primary's pod was not ready")
	ns.AwaitQuery(h.Primary, "SELECT pg_is_in_recovery()", "f") // The writers' sessions never needed the Service.
	h.AwaitCommits(t, writers)
	ns.AwaitCondition(v1.ConditionReady, "False PodNotReady", old)
	equal(t, "the epoch", fmt.Sprint(ns.Epoch()), fmt.Sprint(epoch+1))

	// The other two are restarted, although that pod never ends.
	ns.Ask("restart", "")
	ns.AwaitField("og/demo", "{.status.requests[0].pending[*].member}", old)
	ns.AwaitCondition(v1.ConditionReady, "False Terminating", "its server still runs")
	h.AwaitCommits(t, writers)

	resume()
	ns.AwaitField("og/demo", "{.status.requests[0].outcome}", "Completed")
	ns.AwaitWhole()
	expectNoLoss(t, ns, writers)
}

func TestMembersOnOneNodeCannotFailOver(t *testing.T) {
	long(t)
	ns := parallel(t)
	ns.Start("pod: {nodeSelector: {kubernetes.io/hostname: node-1}}")
	ns.AwaitCondition(v1.ConditionFailoverReady, "False SharedNode", "node node-1 holds the primary and also demo-1, demo-2")
}

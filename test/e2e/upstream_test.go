//go:build e2e

package e2e

import (
	"strings"
	"testing"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/test/crdtest"
	h "github.com/dbwright/dbwright/test/harness"
)

// No member runs, since the samples' images and storage class are not here.
func TestUpstreamsSamplesApplyUnchanged(t *testing.T) {
	leaf, root := crdtest.Upstream(t, "opengauss/opengauss-new-master.yaml"), crdtest.Upstream(t, "opengauss/opengauss.yaml")
	ns := parallel(t)
	ns.MoveTo("test")

	ns.Apply(string(leaf))
	ns.AwaitConditionOf("og/b", v1.ConditionRoutingReady, "False RootMissing")
	ns.AwaitEvent("VolumeNotShared", "b-pvc")
	ns.Apply(string(root))
	ns.AwaitConditionOf("og/b", v1.ConditionRoutingReady, "True")
	ns.AwaitField("configmap/a-mycat-cm", `{.data.b\.table}`, strings.Join([]string{"sbtest10", "sbtest6", "sbtest7", "sbtest8", "sbtest9"}, "\n"))
	ns.AwaitField("statefulset/a-mycat-sts", "{.spec.replicas} {.spec.template.spec.containers[0].image}", "2 yanglibao/mycat:v7.3")
	ns.AwaitField("service/a-mycat-svc", "{range .spec.ports[*]}{.name}={.port} {end}", "mycat-port1=9066 mycat-port2=8066")
	equal(t, "the leaf's Mycat", ns.Field("statefulset/b-mycat-sts", "{.metadata.name}"), "")
	h.Eventually(t, func() error {
		return h.Differs("the policies", ns.Kubectl("get", "networkpolicies", "-o", "jsonpath={.items[*].metadata.name}"), "a b")
	})
}

package naming

import (
	"strconv"
	"strings"
)

const (
	// MycatContainer runs the proxy.
	MycatContainer = "opengauss-mycat"
	// MycatAwaitContainer holds it back until it has primaries to connect to.
	MycatAwaitContainer = "await-primaries"
	// MycatProbeContainer answers the kubelet's probes of it.
	MycatProbeContainer = "probe"

	mycatSetSuffix = "-mycat-sts"
)

// OpenGaussOfMycat undoes MycatStatefulSet.
func OpenGaussOfMycat(set string) (name string, ok bool) {
	return strings.CutSuffix(set, mycatSetSuffix)
}

// MycatStatefulSet holds the proxies.
func (n OpenGauss) MycatStatefulSet() string { return n.Name + mycatSetSuffix }

// MycatBudget is the proxies' disruption budget.
func (n OpenGauss) MycatBudget() string { return n.MycatStatefulSet() }

// MycatPod is a proxy's pod.
func (n OpenGauss) MycatPod(ordinal int) string {
	return n.MycatStatefulSet() + "-" + strconv.Itoa(ordinal)
}

// MycatService leads to the ready proxies.
func (n OpenGauss) MycatService() string { return n.Name + "-mycat-svc" }

// MycatConfig is the ConfigMap of the routing, and of the files that hold no password.
func (n OpenGauss) MycatConfig() string { return n.Name + "-mycat-cm" }

// MycatFiles is the Secret of the files that hold passwords.
func (n OpenGauss) MycatFiles() string { return n.Name + "-mycat-files" }

// MycatLogin is the Secret that applications connect to Mycat with. It does not end in -credentials,
// or it would be that of a resource called NAME-mycat.
func (n OpenGauss) MycatLogin() string { return n.Name + "-mycat-login" }

// MycatLabels returns the labels that select the proxies' pods.
func (n OpenGauss) MycatLabels() map[string]string {
	labels := n.Labels()
	labels[ComponentLabel] = "mycat"
	return labels
}

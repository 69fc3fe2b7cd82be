package proxy

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

func TestOrphansAreAdopted(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createConfig("")
		old := f.createProxy("spec: {version: 5.5.2, replicas: 2, port: 3307}")
		f.settle()
		owned, files := f.OwnedBy(namespace, old.UID), f.files()
		kubetest.Must(0, f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxies(namespace).Delete(t.Context(), "demo", metav1.DeleteOptions{}))
		f.Orphan(namespace)
		again := f.createProxy("spec: {version: 5.5.2, replicas: 2, port: 3307}")
		f.settle()
		f.expect(v1alpha1.ConditionReady, "True")
		f.Equal("what it owns", f.OwnedBy(namespace, again.UID), owned)
		f.Equal("the files", f.files(), files)
		f.ExpectQuiet()
	})
}

func TestARestoredProxyKeepsItsLogin(t *testing.T) {
	const cluster = `{type: Cluster, repository: {type: ZooKeeper, props: {namespace: n1, server-lists: "zk:2181"}}}`
	for _, tc := range []struct {
		mode      string
		nodeFirst bool
	}{{cluster, false}, {cluster, true}, {"{}", true}} {
		scenario(t, func(f *fixture) {
			f.createNode("spec: {serverVersion: 5.5.2, bootstrap: {serverConfig: {mode: " + tc.mode + "}}}")
			f.settle()
			password := f.login().Password
			f.Stop()
			second, first := f.Export(namespace, v1alpha1.ComputeNodeKind), f.Export(namespace, kubetest.Children...)
			if f.Restart(); tc.nodeFirst {
				first, second = second, first
			}
			first()
			f.Elapse()
			second()
			f.settle()
			f.expect(v1alpha1.ConditionReady, "True")
			f.expect(v1alpha1.ConditionConfigInEffect, "True")
			f.Equal("the password is kept", f.login().Password == password, true)
		})
	}
}

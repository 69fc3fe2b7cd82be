package storagenode

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

const renamed = "metadata: {annotations: {storageproviders.shardingsphere.apache.org/instance-identifier: other}}"

// export takes the namespace away, and returns what restores the node and what restores the rest.
func (f *fixture) export() (node, rest func()) {
	f.Stop()
	defer f.Restart()
	return f.Export(namespace, v1alpha1.StorageNodeKind), f.Export(namespace, kubetest.Children...)
}

func TestAnOrphaningDeleteKeepsTheDatabase(t *testing.T) {
	for _, collected := range []bool{false, true} {
		scenario(t, func(f *fixture) {
			f.start("{reclaimPolicy: Delete}", "")
			password := f.connection("demo-connection").Password
			f.Stop()
			if !collected { // The garbage collector's finalizer may be gone before the controller sees it.
				kubetest.Patch(f.Scenario, f.api.StorageNodes(namespace), "demo", "metadata: {finalizers: [orphan, "+v1alpha1.StorageNodeFinalizer+"]}")
				f.deleteNode()
				f.Restart()
				f.settle()
				f.Equal("the finalizers", f.node().Finalizers, "[orphan]")
				f.Orphan(namespace)
				f.editNode("metadata: {finalizers: null}")
			} else {
				f.deleteNode()
				f.Orphan(namespace)
				f.Restart()
				f.settle()
			}
			f.createNode("")
			f.settle()
			f.expect(v1alpha1.ConditionReady, "True")
			f.expectPassword(password)
			f.Equal("the changes", f.cloud.history(), "[create demo]")

			f.deleteNode()
			f.settle()
			f.Equal("the changes after a plain delete", f.cloud.history(), "[create demo delete false]")
		})
	}
}

func TestARestoredNodeKeepsItsDatabase(t *testing.T) {
	for _, nodeFirst := range []bool{false, true} {
		scenario(t, func(f *fixture) {
			f.start("{}", "")
			f.editNode(renamed) // It is refused, by what only the record knows.
			password := f.connection("demo-connection").Password
			second, first := f.export()
			if nodeFirst {
				first, second = second, first
			}
			first()
			f.Elapse()
			second()
			f.settle()
			f.expect(v1alpha1.ConditionReady, "True")
			f.expectPassword(password)
			f.Equal("the database", f.connection("demo-connection").Identifier, "demo")
			f.Equal("the changes", f.cloud.history(), "[create demo]")
			f.ExpectQuiet()
		})
	}
}

func TestARestoredNodeMakesNoEmptyDatabase(t *testing.T) {
	for _, alone := range []bool{false, true} {
		scenario(t, func(f *fixture) {
			f.start("{}", "")
			node, rest := f.export()
			f.cloud.set(func() { f.cloud.db = nil })
			if !alone {
				rest()
			}
			node()
			time.Sleep(time.Hour)
			f.Equal("the changes", f.cloud.history(), "[create demo]")
			f.expect(v1alpha1.ConditionReady, map[bool]string{false: "False DatabaseGone", true: "False DataMissing"}[alone])
		})
	}
}

func TestAnOldCacheDeletesNoDatabase(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"the policy": func(f *fixture) {
			kubetest.Patch(f.Scenario, f.api.StorageProviders(), "demo", "spec: {reclaimPolicy: Retain}")
		},
		"a pause": func(f *fixture) {
			kubetest.Patch(f.Scenario, f.api.StorageNodes(namespace), "demo", "metadata: {annotations: {dbwright.io/paused: 'true'}}")
		},
		"a proxy that uses it": func(f *fixture) {
			proxy := kubetest.Parse[v1alpha1.ComputeNode]("status: {databases: [{name: shop, storageUnits: [{name: ds_demo, storageNode: demo}]}]}")
			kubetest.Must(f.api.ComputeNodes(namespace).Create(t.Context(), proxy, metav1.CreateOptions{}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(f *fixture) {
				f.start("{reclaimPolicy: Delete}", "")
				f.Stop()
				f.deleteNode()
				f.Behind(func() { change(f) })
				f.settle()
				f.Equal("the changes", f.cloud.history(), "[create demo]")
			})
		})
	}
}

func TestABadEditToTheConnectionKeepsItsPassword(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.putSecret(namespace, "mine", "chosen")
		f.start("{}", "spec: {masterUserPasswordSecretRef: {name: mine}}")
		secrets := f.User.Kube.CoreV1().Secrets(namespace)
		kubetest.Must(0, secrets.Delete(t.Context(), "mine", metav1.DeleteOptions{})) // Nothing else holds the password now.
		f.Stop()
		kubetest.Patch(f.Scenario, secrets, "demo-connection", "data: {identifier: b29wcw==}")
		f.Restart()
		f.settle()
		f.expectPassword("chosen")
	})
}

package doris

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	v1 "github.com/dbwright/dbwright/pkg/apis/doris/v1"
)

func (f *fixture) cluster() cluster {
	return kubetest.Must(f.clusters.Get(f.T.Context(), "demo", metav1.GetOptions{}))
}

// export takes the namespace away, and returns what restores the cluster and what restores the rest, but for pods.
func (f *fixture) export() (cluster, rest func()) {
	f.Stop()
	defer f.Restart()
	f.Export(namespace, corev1.SchemeGroupVersion.WithKind("Pod"))
	return f.Export(namespace, v1.ClusterKind), f.Export(namespace, kubetest.Children...)
}

func TestOrphansAreAdopted(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("{adminUser: {name: root}, " + group("replicas: 2") + "}")
		old := f.cluster()
		owned := f.OwnedBy(namespace, old.UID)
		kubetest.Must(0, f.clusters.Delete(t.Context(), "demo", metav1.DeleteOptions{}))
		f.Orphan(namespace)
		f.started = nil
		kubetest.Must(f.clusters.Create(t.Context(), &v1.DorisDisaggregatedCluster{ObjectMeta: metav1.ObjectMeta{Name: "demo"}, Spec: old.Spec}, metav1.CreateOptions{}))
		f.settle()
		f.expect("Ready", "True")
		f.Equal("what it owns", f.OwnedBy(namespace, f.cluster().UID), owned)
		f.Equal("the new pods", f.started, "[]")
		f.ExpectQuiet()
	})
}

func TestARestoredClusterWaitsForItsClaims(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("{feSpec: {" + claims + "}}")
		cluster, rest := f.export()
		cluster()
		f.settle()
		f.expect(v1.ConditionFrontendsReady, "False AwaitingRestore")
		time.Sleep(time.Hour)
		f.settle()
		f.expect(v1.ConditionFrontendsReady, "False DataMissing")
		f.expectObjects("demo-ms-0")
		rest()
		f.settle()
		f.expect("Ready", "True")
		f.ExpectQuiet()
	})
}

// The cache shows a scale-in that has since been called off, or has ended.
func TestAnOldCacheDropsNoNodeAndNoClaim(t *testing.T) {
	for _, dropped := range []bool{false, true} {
		scenario(t, func(f *fixture) {
			f.start("{feSpec: {replicas: 2, " + claims + "}}")
			f.Stop()
			record := func(replicas string, scaleIns ...v1.ScaleIn) {
				kubetest.Patch(f.Scenario, f.clusters, "demo", "spec: {feSpec: {replicas: "+replicas+"}}")
				ddc := f.cluster()
				ddc.Status.ScaleIns = scaleIns
				kubetest.Must(f.clusters.UpdateStatus(t.Context(), ddc, metav1.UpdateOptions{}))
			}
			record("1", v1.ScaleIn{StatefulSet: "demo-fe", From: 2, To: 1, Dropped: dropped})
			if dropped {
				delete(f.doris.nodes, "demo-fe-1")
				kubetest.Patch(f.Scenario, f.User.Kube.AppsV1().StatefulSets(namespace), "demo-fe", "spec: {replicas: 1}")
				f.playKubernetes()
			}
			f.Behind(func() { record("2") })
			f.expectChanges()
			kubetest.Must(f.User.Kube.CoreV1().PersistentVolumeClaims(namespace).Get(t.Context(), "fe-meta-demo-fe-1", metav1.GetOptions{}))
		})
	}
}

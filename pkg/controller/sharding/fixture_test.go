package sharding

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/internal/naming"
	"github.com/dbwright/dbwright/internal/provisioner"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	ssclient "github.com/dbwright/dbwright/pkg/generated/clientset/versioned/typed/shardingsphere/v1alpha1"
	"github.com/dbwright/dbwright/pkg/resources/proxy"
	"github.com/dbwright/dbwright/pkg/resources/storagenode"
)

const namespace = "shop"

// fixture runs the real controller against a stand-in API server and stand-in proxies, on a fake clock. It plays
// the other controllers itself. The ComputeNode is called demo, and its database shop.
type fixture struct {
	*kubetest.Scenario
	api   ssclient.ShardingSphereV1alpha1Interface
	world *fakeWorld
	// suffix ends the identifiers of the nodes' databases.
	suffix string
}

func scenario(t *testing.T, test func(*fixture)) {
	t.Helper()
	kubetest.Run(t, func(s *kubetest.Scenario) {
		f := &fixture{Scenario: s, api: s.User.Dbwright.ShardingSphereV1alpha1(), world: &fakeWorld{proxies: map[string]fakeProxy{}, passwords: map[string]string{}}}
		s.Build = func(env *kube.Env) []kubetest.Controller {
			c := kubetest.Must(New(env, nil))
			c.connect = f.world.connect
			return []kubetest.Controller{c}
		}
		kubetest.Must(f.api.ComputeNodes(namespace).Create(t.Context(), kubetest.Parse[v1alpha1.ComputeNode](""), metav1.CreateOptions{}))
		f.Restart()
		test(f)
	})
}

// settle plays the kubelet: a pod is ready while its gates are open.
func (f *fixture) settle() {
	f.T.Helper()
	f.Settle(func() {
		client := f.User.Kube.CoreV1().Pods(namespace)
		for _, pod := range kubetest.Must(client.List(f.T.Context(), metav1.ListOptions{})).Items {
			ready := corev1.ConditionTrue
			if len(pod.Spec.ReadinessGates) > 0 && !f.open(pod.Name) {
				ready = corev1.ConditionFalse
			}
			if pod.Status.Conditions[0].Type != corev1.PodReady {
				slices.Reverse(pod.Status.Conditions)
			}
			if pod.Status.Conditions[0].Status != ready {
				pod.Status.Conditions[0].Status = ready
				kubetest.Must(client.Update(f.T.Context(), &pod, metav1.UpdateOptions{}))
			}
		}
	})
}

func (f *fixture) change(change func(*fakeWorld)) {
	f.world.Lock()
	change(f.world)
	f.world.Unlock()
	f.settle()
}

func (f *fixture) proxy() computeNode {
	return kubetest.Must(f.api.ComputeNodes(namespace).Get(f.T.Context(), "demo", metav1.GetOptions{}))
}

func (f *fixture) edit(spec string) {
	kubetest.Patch(f.Scenario, f.api.ComputeNodes(namespace), "demo", "spec: "+spec)
	f.settle()
}

// declare lists the database shop, with those fields.
func (f *fixture) declare(fields string) { f.edit("{databases: [{name: shop, " + fields + "}]}") }

// addPod starts a pod of the current spec, with that state. Its name is its IP.
func (f *fixture) addPod(name string, state fakeProxy) {
	spec := f.proxy()
	model, _ := proxy.FromComputeNode(spec)
	server := proxy.Server{Users: []proxy.User{{Name: "root", Host: proxy.AnyHost, Password: "secret"}}}
	if proxy.HasRegistry(spec.Spec.Bootstrap.ServerConfig.Mode) {
		server.Repository = v1alpha1.ZooKeeper
	}
	files := kubetest.Must(proxy.Files(model, server, nil))
	f.putSecret(files)
	template := proxy.Deployment(model, server, files.Name, "tool").Spec.Template
	template.Name = name
	f.change(func(w *fakeWorld) { w.proxies[name] = state })
	kubetest.Must(f.User.Kube.CoreV1().Pods(namespace).Create(f.T.Context(), &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: corev1.PodStatus{
		PodIP: name, Conditions: []corev1.PodCondition{{Type: corev1.PodReady}},
		ContainerStatuses: []corev1.ContainerStatus{{Name: model.Container, Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}},
	}}, metav1.CreateOptions{}))
	f.settle()
}

// crash restarts the first pod's proxy with no state.
func (f *fixture) crash() {
	const name = "one"
	client := f.User.Kube.CoreV1().Pods(namespace)
	pod := kubetest.Must(client.Get(f.T.Context(), name, metav1.GetOptions{}))
	pod.Status.ContainerStatuses[0].RestartCount++
	f.change(func(w *fakeWorld) {
		w.proxies[name] = fakeProxy{}
		kubetest.Must(client.Update(f.T.Context(), pod, metav1.UpdateOptions{}))
	})
}

func (f *fixture) open(name string) bool {
	pod := kubetest.Must(f.User.Kube.CoreV1().Pods(namespace).Get(f.T.Context(), name, metav1.GetOptions{}))
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == v1alpha1.ShardingGate && c.Status == corev1.ConditionTrue
	})
}

// addNodes makes StorageNodes that are Ready. Each one's host has its name, and its standbys' ends in -ro.
func (f *fixture) addNodes(names ...string) {
	for _, name := range names {
		kubetest.Must(f.api.StorageNodes(namespace).Create(f.T.Context(), kubetest.Parse[v1alpha1.StorageNode](fmt.Sprintf(`{metadata: {name: %s},
			status: {conditions: [{type: Ready, status: "True"}], cluster: {readerEndpoints: [{address: %[1]s-ro, port: 1}]}}}`, name)), metav1.CreateOptions{}))
	}
	f.setPassword("first", provisioner.PostgreSQL, names...)
}

func (f *fixture) setPassword(password string, dialect provisioner.Dialect, nodes ...string) {
	f.change(func(w *fakeWorld) {
		for _, node := range nodes {
			w.passwords[node], w.passwords[node+"-ro"] = password, password
			f.putSecret(storagenode.ConnectionSecret(naming.StorageNode{Namespace: namespace, Name: node}, storagenode.Connection{
				Identifier: node + f.suffix, Dialect: dialect, Endpoint: provisioner.Endpoint{Host: node, Port: 1}, Database: "app", Login: provisioner.Login{Username: "app", Password: password},
			}))
		}
	})
}

func (f *fixture) putSecret(secret *corev1.Secret) {
	client := f.User.Kube.CoreV1().Secrets(namespace)
	if _, err := client.Create(f.T.Context(), secret, metav1.CreateOptions{}); err != nil {
		kubetest.Must(client.Update(f.T.Context(), secret, metav1.UpdateOptions{}))
	}
}

// editNode changes the node a.
func (f *fixture) editNode(text string) {
	kubetest.Patch(f.Scenario, f.api.StorageNodes(namespace), "a", text)
	f.settle()
}

// annotate turns the registration of the node a on or off.
func (f *fixture) annotate(enabled bool) {
	f.editNode(fmt.Sprintf("metadata: {annotations: {%s: '%t', %s: demo, %s: shop}}",
		v1alpha1.RegisterAnnotation, enabled, v1alpha1.ComputeNodeAnnotation, v1alpha1.LogicDatabaseAnnotation))
}

func (f *fixture) expect(want string) {
	f.T.Helper()
	f.ExpectCondition(f.proxy().Status.Conditions, v1alpha1.ConditionShardingReady, want)
}

func (f *fixture) expectHeld(pod, want string) {
	f.T.Helper()
	f.world.Lock()
	defer f.world.Unlock()
	f.Equal("what "+pod+" holds", f.world.proxies[pod]["shop"], want)
}

// expectUnits checks the record, in the form NODE:REASON.
func (f *fixture) expectUnits(want ...string) {
	f.T.Helper()
	var got []string
	for _, d := range f.proxy().Status.Databases {
		for _, unit := range d.StorageUnits {
			got = append(got, unit.StorageNode+":"+unit.Reason)
		}
	}
	f.Equal("the units", got, want)
}

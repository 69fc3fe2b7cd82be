package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/internal/sqlclient/distsql"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	resources "github.com/dbwright/dbwright/pkg/resources/proxy"
)

const (
	namespace = "shop"
	// brokenImage gives pods that crash.
	brokenImage = "broken"
)

var asUser = metav1.PatchOptions{FieldManager: "kubectl"}

// fixture runs both real controllers against a stand-in API server and a stand-in registry, on a fake clock.
// Its resources are all called demo.
type fixture struct {
	*kubetest.Server
	t        *testing.T
	registry *fakeRegistry
	stop     func()
}

func scenario(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{Server: kubetest.NewServer(), t: t, registry: &fakeRegistry{}, stop: func() {}}
		defer func() { f.stop() }()
		f.restart()
		test(f)
	})
}

// restart replaces the controllers with ones that remember nothing.
func (f *fixture) restart() {
	f.stop()
	ctx, cancel := context.WithCancel(klog.NewContext(f.t.Context(), klog.Logger{}))
	env, options := kube.NewEnv(f.Controller, &record.FakeRecorder{}, ""), Options{ToolImage: "tool"}
	nodes, proxies := must(NewComputeNodes(env, options)), must(NewProxies(env, options))
	nodes.auditor.inspect, proxies.auditor.inspect = f.registry.inspect, f.registry.inspect
	env.Start(ctx)
	synctest.Wait()
	leading := make(chan struct{})
	close(leading)
	var running sync.WaitGroup
	running.Go(func() { nodes.Run(ctx, 1, leading) })
	running.Go(func() { proxies.Run(ctx, 1, leading) })
	f.stop = func() { cancel(); running.Wait() }
}

// settle lets time pass, and Kubernetes act, until nothing changes any more.
func (f *fixture) settle() {
	f.t.Helper()
	for range 20 {
		version := f.Version()
		f.elapse()
		if f.playKubernetes(); f.Version() == version {
			return
		}
	}
	f.t.Fatalf("it never settled: %q", f.Writes())
}

// elapse lets every back-off and recheck run out.
func (f *fixture) elapse() {
	time.Sleep(20 * time.Second)
	synctest.Wait()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse[T any](text string) *T {
	var object T
	must(0, yaml.UnmarshalStrict([]byte("metadata: {name: demo}"), &object))
	must(0, yaml.UnmarshalStrict([]byte(text), &object))
	return &object
}

func (f *fixture) createNode(text string) {
	must(f.User.Dbwright.ShardingSphereV1alpha1().ComputeNodes(namespace).Create(f.t.Context(), parse[v1alpha1.ComputeNode](text), metav1.CreateOptions{}))
}

func (f *fixture) createProxy(text string) *v1alpha1.ShardingSphereProxy {
	proxy := parse[v1alpha1.ShardingSphereProxy](text)
	proxy.Spec.ProxyConfigName = "demo"
	return must(f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxies(namespace).Create(f.t.Context(), proxy, metav1.CreateOptions{}))
}

func (f *fixture) createConfig(text string) *v1alpha1.ShardingSphereProxyServerConfig {
	configs := f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxyServerConfigs(namespace)
	return must(configs.Create(f.t.Context(), parse[v1alpha1.ShardingSphereProxyServerConfig](text), metav1.CreateOptions{}))
}

type patcher[T any] interface {
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (T, error)
}

func patch[T any](f *fixture, client patcher[T], name, text string) {
	must(client.Patch(f.t.Context(), name, types.MergePatchType, must(yaml.YAMLToJSON([]byte(text))), asUser))
}

func (f *fixture) editNode(text string) {
	patch(f, f.User.Dbwright.ShardingSphereV1alpha1().ComputeNodes(namespace), "demo", text)
}

func (f *fixture) editProxy(text string) {
	patch(f, f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxies(namespace), "demo", text)
}

func (f *fixture) editDeployment(text string) {
	patch(f, f.User.Kube.AppsV1().Deployments(namespace), "demo", text)
}

func (f *fixture) putSecret(name, password string) {
	secrets := f.User.Kube.CoreV1().Secrets(namespace)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{"password": []byte(password)}}
	if _, err := secrets.Create(f.t.Context(), secret, metav1.CreateOptions{}); err != nil {
		patch(f, secrets, name, string(must(yaml.Marshal(secret))))
	}
}

func (f *fixture) node() *v1alpha1.ComputeNode {
	return must(f.User.Dbwright.ShardingSphereV1alpha1().ComputeNodes(namespace).Get(f.t.Context(), "demo", metav1.GetOptions{}))
}

func (f *fixture) deployment() *appsv1.Deployment {
	return must(f.User.Kube.AppsV1().Deployments(namespace).Get(f.t.Context(), "demo", metav1.GetOptions{}))
}

func (f *fixture) service() *corev1.Service {
	return must(f.User.Kube.CoreV1().Services(namespace).Get(f.t.Context(), "demo", metav1.GetOptions{}))
}

func (f *fixture) secret(name string) *corev1.Secret {
	return must(f.User.Kube.CoreV1().Secrets(namespace).Get(f.t.Context(), name, metav1.GetOptions{}))
}

func (f *fixture) files() string { return resources.FilesOf(f.deployment().Spec.Template.Spec) }

func (f *fixture) login() resources.Login { return resources.ReadLogin(f.secret("demo-proxy-login")) }

// expect checks that a condition of the proxy, in the form "STATUS REASON: MESSAGE", contains want.
func (f *fixture) expect(condition, want string) {
	f.t.Helper()
	var state v1alpha1.ProxyState
	if proxy, err := f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxies(namespace).Get(f.t.Context(), "demo", metav1.GetOptions{}); err == nil {
		state = proxy.Status.ProxyState
	} else {
		state = f.node().Status.ProxyState
	}
	got := "absent"
	if i := slices.IndexFunc(state.Conditions, ofType(condition)); i >= 0 {
		got = fmt.Sprintf("%s %s: %s", state.Conditions[i].Status, state.Conditions[i].Reason, state.Conditions[i].Message)
	}
	if !strings.Contains(got, want) {
		f.t.Fatalf("condition %s is %q, want %q in it", condition, got, want)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// expectQuiet checks that neither time nor a new controller causes a write.
func (f *fixture) expectQuiet() {
	f.t.Helper()
	f.Writes()
	time.Sleep(time.Hour)
	f.restart()
	f.elapse()
	f.equal("the writes", f.Writes(), []string{})
}

// fakeRegistry stands in for pods in Cluster mode: the first config that it is asked about stays in force.
type fakeRegistry struct {
	sync.Mutex
	held   *resources.Server
	logins int
}

func (r *fakeRegistry) inspect(_ context.Context, q inquiry, login distsql.Login) (running resources.InForce, err error) {
	r.Lock()
	defer r.Unlock()
	if r.logins++; r.held == nil {
		r.held = &q.server
	}
	if (login.Protocol == distsql.MySQL) != (r.held.Protocol == resources.MySQL) {
		return running, errors.New("garbled")
	}
	if !slices.Contains(r.held.Users, resources.User{Name: login.User, Host: resources.AnyHost, Password: login.Password}) {
		return running, distsql.ErrDenied
	}
	for _, user := range r.held.Users {
		running.Users = append(running.Users, user.String())
	}
	running.Privilege, running.Props = r.held.Privilege, r.held.Props
	return running, nil
}

// empty makes it take the next config, and returns the number of logins so far.
func (r *fakeRegistry) empty() int {
	r.Lock()
	defer r.Unlock()
	r.held = nil
	return r.logins
}

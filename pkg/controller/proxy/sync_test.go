package proxy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

const inCluster = "mode: {repository: {props: {namespace: demo, server-lists: zookeeper}}}"

func withConfig(text string) string { return "spec: {bootstrap: {serverConfig: {" + text + "}}}" }

func (f *fixture) names(resource string) (names []string) {
	ctx, all := f.T.Context(), metav1.ListOptions{}
	add := func(object metav1.ObjectMeta) { names = append(names, object.Name) }
	switch resource {
	case "secrets":
		for _, item := range kubetest.Must(f.User.Kube.CoreV1().Secrets(namespace).List(ctx, all)).Items {
			add(item.ObjectMeta)
		}
	case "configmaps":
		for _, item := range kubetest.Must(f.User.Kube.CoreV1().ConfigMaps(namespace).List(ctx, all)).Items {
			add(item.ObjectMeta)
		}
	case "budgets":
		for _, item := range kubetest.Must(f.User.Kube.PolicyV1().PodDisruptionBudgets(namespace).List(ctx, all)).Items {
			add(item.ObjectMeta)
		}
	case "autoscalers":
		for _, item := range kubetest.Must(f.User.Kube.AutoscalingV2().HorizontalPodAutoscalers(namespace).List(ctx, all)).Items {
			add(item.ObjectMeta)
		}
	}
	return slices.Sorted(slices.Values(names))
}

func TestLifeOfAComputeNode(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode("spec: {selector: {matchLabels: {app: demo}}}")
		f.settle()
		f.expect(v1alpha1.ConditionReady, "True")
		f.expect(v1alpha1.ConditionStarted, "True PodStarted")
		f.expect(v1alpha1.ConditionFailed, "absent")
		status := f.node().Status
		f.Equal("the status", []any{status.Phase, status.Ready, status.Replicas, status.Selector}, "[Ready 1/1 1 app=demo]")
		if login := f.login(); len(login.Password) < 20 || !strings.Contains(string(f.secret(f.files()).Data["global.yaml"]), login.Password) {
			t.Errorf("the generated login is %+v", login)
		}
		f.Equal("the budgets of one pod", f.names("budgets"), "[]")
		f.ExpectQuiet()

		files := f.files()
		f.editNode("spec: {replicas: 3, selector: {matchLabels: {app: other}}}")
		f.settle()
		f.Equal("the pods and their files", f.node().Status.Ready+f.files(), "3/3"+files)
		f.Equal("the selectors", fmt.Sprint(f.deployment().Spec.Template.Labels["app"], f.service().Spec.Selector), "demomap[app:demo]")
		f.Equal("the budgets", f.names("budgets"), "[demo-proxy]")
		f.expect(v1alpha1.ConditionFullySupported, "selector cannot change")

		f.editNode("spec: {replicas: 0}")
		f.settle()
		f.expect(v1alpha1.ConditionReady, "False ScaledToZero")
		f.expect(v1alpha1.ConditionStarted, "False")
		f.Equal("the budgets", f.names("budgets"), "[]")
	})
}

func TestEveryWriteMayFail(t *testing.T) {
	for n, reached := 1, true; reached; n++ {
		scenario(t, func(f *fixture) {
			f.FailWrite(n, n%2 == 0)
			f.createConfig("spec: {" + inCluster + "}")
			f.createProxy("spec: {automaticScaling: {enable: true, minInstance: 2, maxInstance: 3}}")
			f.settle()
			for _, condition := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionPodsCurrent, v1alpha1.ConditionConfigInEffect, v1alpha1.ConditionAutoscalerReady} {
				f.expect(condition, "True")
			}
			f.Equal(fmt.Sprint("the Secrets after write ", n, " failed"), f.names("secrets"), []string{f.files(), "demo-proxy-login"})
			reached = len(f.Writes()) > n
		})
	}
}

func TestOldCachesRepeatNoWrite(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode("{}")
		f.settle()
		f.Stop()
		f.editNode(withConfig("props: {sql-show: true}"))
		f.Writes()
		thaw := f.Freeze()
		f.Restart()
		f.Elapse()
		f.Elapse()
		thaw()
		f.Elapse()
		f.Equal("the writes", f.Writes(), []string{"patch secrets/" + f.files(), "patch deployments/demo", "update computenodes/demo/status"})
	})
}

func TestAConfigChangeRollsOnce(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.putSecret("admin", "first")
		f.createNode(withConfig("authority: {users: [{user: admin, passwordSecretRef: {name: admin}}]}"))
		f.settle()
		old, generation := f.files(), f.deployment().Generation

		f.putSecret("admin", "second")
		f.Elapse()
		f.expect(v1alpha1.ConditionConfigInEffect, "False Waiting")
		f.Equal("the password while old pods serve", f.login().Password, "first")
		f.secret(old)

		f.settle()
		f.expect(v1alpha1.ConditionConfigInEffect, "True")
		f.Equal("the password", f.login().Password, "second")
		f.Equal("the generation", f.deployment().Generation, generation+1)
		f.Equal("the Secrets", f.names("secrets"), []string{"admin", f.files(), "demo-proxy-login"})
		f.Equal("the logins in Standalone mode", f.registry.empty(), 0)
	})
}

func TestTheGeneratedPasswordMayBeEdited(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode("{}")
		f.settle()
		f.putSecret("demo-proxy-login", "mine")
		f.settle()
		if files := string(f.secret(f.files()).Data["global.yaml"]); !strings.Contains(files, `"mine"`) {
			t.Errorf("the files are %s", files)
		}
		f.ExpectQuiet()
	})
}

func TestBadEditsLeaveThePodsServing(t *testing.T) {
	for _, tc := range []struct{ edit, condition, want string }{
		{"spec: {serverVersion: 5.1.0}", v1alpha1.ConditionReady, "False InvalidSpec: spec.serverVersion"},
		{withConfig("mode: {type: Cluster}"), v1alpha1.ConditionReady, "False InvalidSpec: [spec.bootstrap.serverConfig.mode.repository"},
		{withConfig("authority: {users: [{user: a, passwordSecretRef: {name: b}}]}"), v1alpha1.ConditionReady, "False SecretMissing: Secret b"},
		{withConfig("authority: {users: [{user: a, passwordSecretRef: {name: a, key: k}}]}"), v1alpha1.ConditionReady, `False SecretInvalid: Secret a has no key "k"`},
		{"spec: {image: broken, bootstrap: {logbackConfig: <configuration/>}}", v1alpha1.ConditionPodsCurrent, "exited with code 1: no such class"},
		{"spec: {image: broken, bootstrap: {serverConfig: {authority: {users: [{user: a, password: such}]}}}}", v1alpha1.ConditionPodsCurrent, "its log says why"},
	} {
		scenario(t, func(f *fixture) {
			f.putSecret("a", "secret")
			f.createNode("{}")
			f.settle()
			files := f.files()
			f.editNode(tc.edit)
			f.settle()
			f.expect(tc.condition, tc.want)
			f.expect(v1alpha1.ConditionPodsCurrent, "False")
			f.expect(v1alpha1.ConditionServiceReady, "True")
			f.Equal("the phase", f.node().Status.Phase, v1alpha1.PhaseReady)
			f.secret(files)
			f.ExpectQuiet()
		})
	}
}

func TestAMissingServerConfig(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createProxy("{}")
		f.settle()
		f.expect(v1alpha1.ConditionReady, "False ServerConfigMissing")
		f.createConfig("spec: {authority: {users: [{user: a, passwordSecretRef: {name: late}}]}}")
		synctest.Wait() // No time passes, so only a watch can tell.
		f.expect(v1alpha1.ConditionReady, "False SecretMissing: ShardingSphereProxyServerConfig demo: Secret late")
		f.putSecret("late", "secret")
		synctest.Wait()
		f.expect(v1alpha1.ConditionConfigReady, "True")
		configs := f.User.Dbwright.ShardingSphereV1alpha1().ShardingSphereProxyServerConfigs(namespace)
		f.Equal("the config's readiness", kubetest.Must(configs.Get(t.Context(), "demo", metav1.GetOptions{})).Status.Conditions[0].Status, "True")
		f.settle()

		kubetest.Must(0, configs.Delete(t.Context(), "demo", metav1.DeleteOptions{}))
		f.editProxy("spec: {replicas: 2}")
		f.settle()
		f.Equal("the pods", f.deployment().Status.Replicas, 2)
		f.secret(f.files())
		f.ExpectQuiet()
	})
}

func TestHandEditsAreUndone(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode("{}")
		f.settle()
		files := f.files()
		f.editDeployment("{metadata: {labels: null}, spec: {replicas: 5}}")
		kubetest.Patch(f.Scenario, f.User.Kube.CoreV1().Services(namespace), "demo", "spec: {selector: {a: b}}")
		kubetest.Must(0, f.User.Kube.CoreV1().Secrets(namespace).Delete(t.Context(), files, metav1.DeleteOptions{}))
		f.settle()
		f.Equal("what was edited", fmt.Sprint(*f.deployment().Spec.Replicas, len(f.service().Spec.Selector), f.secret(f.files()).Name), "1 2"+files)
		f.ExpectQuiet()
	})
}

func TestForeignObjectsAreLeftAlone(t *testing.T) {
	scenario(t, func(f *fixture) {
		deployments, services := f.User.Kube.AppsV1().Deployments(namespace), f.User.Kube.CoreV1().Services(namespace)
		kubetest.Must(deployments.Create(t.Context(), kubetest.Parse[appsv1.Deployment]("{}"), metav1.CreateOptions{}))
		kubetest.Must(services.Create(t.Context(), kubetest.Parse[corev1.Service]("{}"), metav1.CreateOptions{}))
		f.createNode("{}")
		f.Elapse()
		f.expect(v1alpha1.ConditionReady, "False ErrResourceExists: Deployment demo")
		f.Equal("the writes", f.Writes(), "[update computenodes/demo/status]")

		kubetest.Must(0, deployments.Delete(t.Context(), "demo", metav1.DeleteOptions{}))
		f.settle()
		f.expect(v1alpha1.ConditionReady, "False ErrResourceExists: Service demo")
		f.expect(v1alpha1.ConditionPodsCurrent, "True")
	})
}

func TestAnEvictedPodHoldsNothingBack(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createNode(withConfig("authority: {users: [{user: a, password: first}]}"))
		f.settle()
		evicted := newPod(f.deployment(), "old", "evicted", true)
		evicted.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"}
		kubetest.Must(f.User.Kube.CoreV1().Pods(namespace).Create(t.Context(), evicted, metav1.CreateOptions{}))
		f.editNode(withConfig("authority: {users: [{user: a, password: second}]}"))
		f.settle()
		f.expect(v1alpha1.ConditionPodsCurrent, "True")
		f.expect(v1alpha1.ConditionFailed, "True")
		f.Equal("the pods and the password", f.node().Status.Ready+" "+f.login().Password, "1/1 second")
	})
}

//go:build e2e

// Package install checks what helm and kustomize make of the files in artifacts. It needs no cluster.
package install

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	"github.com/dbwright/dbwright/test/crdtest"
	h "github.com/dbwright/dbwright/test/harness"
)

const everything = "resources: [ARTIFACTS/install]\n"

func same[T any](t *testing.T, what string, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (m manifests) groups() (groups []string) {
	for _, crd := range m.crds {
		groups = append(groups, crd.Spec.Group)
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

func TestChartEqualsKustomizations(t *testing.T) {
	const digest = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	for _, tc := range []struct{ name, kustomization, namespace, values, groups, args string }{{
		"defaults", everything, h.System, "replicas=2",
		"controller.k8s.do dbwright.io disaggregated.cluster.doris.com shardingsphere.apache.org",
		"--agent-image=dbwright:dev --controllers=*",
	}, {
		"Doris alone, by digest, in another namespace", everything + `namespace: ops
components: [ARTIFACTS/options/without-opengauss, ARTIFACTS/options/without-shardingsphere]
images: [{name: dbwright, newName: "r.example:5000/x", digest: "` + digest + `"}]`,
		"ops", "groups.opengauss=false,groups.shardingsphere=false,image=r.example:5000/x@" + digest,
		"disaggregated.cluster.doris.com",
		"--agent-image=r.example:5000/x@" + digest + " --controllers=* --controllers=-computenode,-shardingsphereproxy,-storagenode,-sharding --controllers=-opengauss",
	}, {
		"one namespace, with a mirror", `resources: [ARTIFACTS/install-namespaced]
namespace: team
components: [ARTIFACTS/options/without-doris]
images: [{name: dbwright, newName: r.example/x, newTag: v1}]
patches:
  - target: {kind: Deployment}
    patch: '- {op: replace, path: /spec/template/metadata/annotations/dbwright.io~1agent-image, value: "mirror.example/x:v1"}'`,
		"team", "watchNamespace=team,groups.doris=false,image=r.example/x:v1,agentImage=mirror.example/x:v1",
		"controller.k8s.do dbwright.io shardingsphere.apache.org",
		"--agent-image=mirror.example/x:v1 --controllers=* --controllers=-doris --namespace=team",
	}} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			k, c := kustomized(t, tc.kustomization), chart(t, "dbwright", tc.namespace, "--set", tc.values)
			same(t, "groups", tc.groups, strings.Join(k.groups(), " "))
			same(t, "arguments", tc.args, strings.Join(k.controller().Spec.Template.Spec.Containers[0].Args, " "))

			same(t, "whether the chart has the same CRDs", true, reflect.DeepEqual(k.crds, c.crds))
			// Kustomize gives these a namespace, which the API server drops.
			unplaced := cmpopts.IgnoreFields(metav1.ObjectMeta{}, "Namespace")
			same(t, "the chart's guard", k.guards, c.guards, unplaced)
			same(t, "its binding", k.guardBindings, c.guardBindings, unplaced)
			same(t, "the chart's account", k.accounts, c.accounts)
			same(t, "the chart's permissions", k.grants(t), c.grants(t))
			same(t, "the chart's Deployment", k.controller(), c.controller())

			for _, g := range k.grants(t) {
				if g.Verb == "*" || strings.HasSuffix(g.Resource, "/status") && !slices.Contains(k.groups(), g.Group) && g.Group != "" {
					t.Errorf("%+v is more than the installed groups need", g)
				}
			}
		})
	}
}

func TestDefaultInstall(t *testing.T) {
	t.Parallel()
	m := kustomized(t, everything)
	t.Run("it has every CRD, marked to be kept", func(t *testing.T) {
		files, err := filepath.Glob(h.Repo("artifacts/crds/*.yaml"))
		h.Check(t, err)
		same(t, "the count of CRDs", len(files), len(m.crds))
		kept := []metav1.ObjectMeta{m.guards[0].ObjectMeta, m.guardBindings[0].ObjectMeta}
		for _, crd := range m.crds {
			same(t, "labels", m.guards[0].Spec.MatchConstraints.ObjectSelector.MatchLabels, crd.Labels)
			kept = append(kept, crd.ObjectMeta)
		}
		for _, object := range kept {
			a := object.Annotations
			same(t, object.Name, "keep Prune=false,Delete=false disabled",
				a["helm.sh/resource-policy"]+" "+a["argocd.argoproj.io/sync-options"]+" "+a["kustomize.toolkit.fluxcd.io/prune"])
		}
	})
	t.Run("two replicas pass the restricted profile", func(t *testing.T) {
		d := m.controller()
		same(t, "replicas", 2, *d.Spec.Replicas)
		evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
		h.Check(t, err)
		restricted := psa.LevelVersion{Level: psa.LevelRestricted, Version: psa.LatestVersion()}
		result := policy.AggregateCheckResults(evaluator.EvaluatePod(restricted, &d.Spec.Template.ObjectMeta, &d.Spec.Template.Spec))
		same(t, "violations", "", result.ForbiddenDetail())
	})
	t.Run("view covers just the kinds without a password", func(t *testing.T) {
		grants := m.grants(t)
		for _, crd := range m.crds {
			may := func(role, verb string) bool {
				return slices.Contains(grants, grant{role, verb, crd.Spec.Group, crd.Spec.Names.Plural, ""})
			}
			tenants, secrets := crd.Spec.Scope == apiextensionsv1.NamespaceScoped, passwordsOf(t, crd)
			same(t, "edit and admin on "+crd.Name, []bool{tenants, tenants}, []bool{may("edit", "create"), may("admin", "create")})
			same(t, fmt.Sprint("view on ", crd.Name, ", whose passwords are ", secrets), tenants && len(secrets) == 0, may("view", "get"))
		}
		for _, g := range grants {
			if g.To == "view" && (!slices.Contains([]string{"get", "list", "watch"}, g.Verb) || strings.ContainsAny(g.Resource, "*/")) {
				t.Errorf("%+v is more than reading a kind", g)
			}
		}
	})
}

var passwordName = regexp.MustCompile(`(?i)(password|passwd|passphrase|token|digest|secret_?(access)?key|privatekey)$`)

// passwordsOf returns the places in which a kind takes a password as text.
func passwordsOf(t *testing.T, crd apiextensionsv1.CustomResourceDefinition) (places []string) {
	t.Helper()
	var schema apiextensions.JSONSchemaProps
	h.Check(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &schema, nil))
	for path, field := range (crdtest.CRD{Schema: &schema}).Fields() {
		// A reference to a Secret is an object.
		if passwordName.MatchString(path) && field.Type != "object" {
			places = append(places, path)
		}
	}
	// No schema shows these.
	switch crd.Spec.Names.Kind {
	case "StorageNode":
		places = append(places, v1alpha1.PasswordAnnotation)
	case "StorageProvider":
		places = append(places, v1alpha1.PasswordParameter)
	}
	return places
}

func TestOneNamespace(t *testing.T) {
	t.Parallel()
	m := chart(t, "sales", "ops", "--set", "watchNamespace=team,crds=false,userRoles=false")
	var elsewhere []string
	for _, g := range m.grants(t) {
		if g.To != "team" {
			elsewhere = append(elsewhere, strings.TrimSpace(strings.Join([]string{g.To, g.Verb, g.Resource, g.Names}, " ")))
		}
	}
	same(t, "permissions outside the namespace", []string{
		"* get namespaces kube-system", "* get storageproviders", "* list nodes", "* list storageproviders", "* watch nodes", "* watch storageproviders",
		"ops create leases", "ops get leases sales-dbwright", "ops update leases sales-dbwright",
	}, elsewhere)
	same(t, "arguments", []string{"--agent-image=dbwright:dev", "--controllers=*", "--leader-elect-resource-name=sales-dbwright", "--namespace=team"},
		m.controller().Spec.Template.Spec.Containers[0].Args)
	same(t, "CRDs and guards", 0, len(m.crds)+len(m.guards))

	for _, other := range chart(t, "sales", "elsewhere", "--set", "watchNamespace=elsewhere,crds=false").roles {
		for _, role := range m.roles {
			if role.Name == other.Name && role.Namespace == other.Namespace {
				t.Errorf("releases in two namespaces both have the role %s", role.Name)
			}
		}
	}
}

func TestChartValues(t *testing.T) {
	t.Parallel()
	m := chart(t, "dbwright", "123", "--set", "crds=false", "--set-string", "replicas=3,watchNamespace=456", "--set-json", `{
		"extraArgs": ["--fdb-namespaces=*", "a: #b"], "env": [{"name": "A", "value": "1"}], "imagePullSecrets": [{"name": "pull"}],
		"nodeSelector": {"n": "true"}, "tolerations": [{"key": "t"}], "priorityClassName": "high", "podAnnotations": {"p": "1"},
		"serviceAccountAnnotations": {"s": "2"}, "resources": {"limits": {"memory": "1Gi"}}}`)
	d := m.deployments[0]
	pod, c := d.Spec.Template.Spec, d.Spec.Template.Spec.Containers[0]
	same(t, "the values", "123 3 [--namespace=456 --fdb-namespaces=* a: #b] 1 [{pull}] map[n:true] t high map[p:1] map[s:2] 1Gi", fmt.Sprintf("%s %d %s %s %s %s %s %s %s %s %s",
		d.Namespace, *d.Spec.Replicas, c.Args[2:], c.Env[0].Value, pod.ImagePullSecrets, pod.NodeSelector, pod.Tolerations[0].Key, pod.PriorityClassName,
		d.Spec.Template.Annotations, m.accounts[0].Annotations, c.Resources.Limits.Memory()))

	for values, want := range map[string]string{
		"image.tag=v1":        "/image",
		"groups.Doris=false":  "Doris",
		"watchNamespace=Team": "/watchNamespace",
		"namespace=team":      "'namespace' not allowed",
		"groups.opengauss=false,groups.shardingsphere=false,groups.doris=false": "at least one",
	} {
		_, err := h.Helm(t, "template", h.Repo("artifacts/chart"), "--set", values)
		_, complaint, _ := strings.Cut(fmt.Sprint(err), "Error:")
		h.Check(t, h.Lacks("the answer to "+values, complaint, want))
	}
}

package proxy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	"github.com/dbwright/dbwright/test/buildtest"
	"github.com/dbwright/dbwright/test/crdtest"
)

// everything is a ComputeNode that uses each field of the upstream operator's.
const everything = `
apiVersion: shardingsphere.apache.org/v1alpha1
kind: ComputeNode
metadata:
  name: demo
  namespace: shop
  labels: {team: data, app.kubernetes.io/managed-by: Helm, dbwright.io/opengauss: other}
  annotations:
    shardingsphere.apache.org/java-agent-enabled: "true"
    prometheus.io/scrape: "true"
    note: private
spec:
  serverVersion: 5.5.2
  replicas: 2
  selector: {matchLabels: {app: demo}}
  serviceType: NodePort
  portBindings:
    - {name: sql, containerPort: 3308, servicePort: 5432, nodePort: 30432, protocol: TCP, hostIP: 192.0.2.1}
  storageNodeConnector: {type: mysql, version: 8.0.33}
  imagePullSecrets: [{name: registry}]
  env: [{name: HTTPS_PROXY, value: "http://gateway:3128"}, {name: CGROUP_MEM_OPTS, value: -Xms1g -Xmx1g}]
  resources: {requests: {cpu: 500m}, limits: {memory: 2Gi}, claims: [{name: nic}]}
  probes: {readinessProbe: {tcpSocket: {port: sql}}}
  downloads: {mavenRepository: "https://maven.example/"}
  bootstrap:
    logbackConfig: |
      <configuration>
        <root level="warn"/>
      </configuration>
    serverConfig:
      authority:
        users: [{user: admin@%, password: "yes"}, {user: app, passwordSecretRef: {name: app}}]
        privilege: {type: DATABASE_PERMITTED, props: {user-database-mappings: app@%=shop}}
      mode:
        type: Cluster
        repository: {type: Etcd, props: {namespace: "2026", server-lists: "http://etcd:2379", timeToLiveSeconds: "30"}}
      props: {proxy-frontend-database-protocol-type: PostgreSQL, sql-show: "true", cdc-server-port: "33071"}
    agentConfig:
      plugins:
        logging: {file: {props: {level: INFO}}}
        metrics: {prometheus: {host: 0.0.0.0, port: 9091, props: {jvm-information-collector-enabled: "true"}}}
        tracing: {openTracing: {}, openTelemetry: {props: {otel.service.name: demo}}}
`

func decode[T any](manifest string) *T {
	var resource T
	buildtest.Must(0, yaml.UnmarshalStrict([]byte(manifest), &resource))
	return &resource
}

func secretsFor(config v1alpha1.ServerConfig) SecretValues {
	values := SecretValues{}
	for _, ref := range SecretReferences(config) {
		values[ref] = "from " + ref.Name
	}
	return values
}

func parseNode(manifest string) (Model, Server, error) {
	node := decode[v1alpha1.ComputeNode](manifest)
	node.Name = cmp.Or(node.Name, "demo")
	m, errs := FromComputeNode(node)
	config := node.Spec.Bootstrap.ServerConfig
	s, more := ParseServer(field.NewPath("config"), config, secretsFor(config))
	return m, s, append(errs, more...).ToAggregate()
}

func node(t *testing.T, manifest string) (Model, Server) {
	t.Helper()
	m, s, err := parseNode(manifest)
	if err != nil {
		t.Fatal(err)
	}
	return m, s
}

func render(m Model, s Server) string {
	files := buildtest.Must(Files(m, s, []byte("salt")))
	objects := []runtime.Object{Deployment(m, s, files.Name, "dbwright:test"), Service(m, nil, Pods{}), Budget(m)}
	if m.Autoscaler != nil {
		objects = append(objects, Autoscaler(m))
	}
	parts := []string{buildtest.YAML(objects...)}
	for _, name := range slices.Sorted(maps.Keys(files.Data)) {
		parts = append(parts, fmt.Sprintf("--- %s\n%s\n", name, files.Data[name]))
	}
	return strings.Join(parts, "")
}

func TestComputeNode(t *testing.T) {
	m, s := node(t, everything)
	// The address of the agent is given, so that the file names no outside host.
	m.Downloads.Agent = v1alpha1.Download{URL: "https://files.example/$(agent).tar.gz", SHA256: strings.Repeat("ab", 32)}
	buildtest.Golden(t, "testdata/computenode.txt", render(m, s))
	if violations := buildtest.Violations(Deployment(m, s, "files", "tool").Spec.Template); violations != "" {
		t.Error(violations)
	}
}

func TestProxy(t *testing.T) {
	proxy, config, _ := strings.Cut(string(crdtest.Own(t, "artifacts/examples/shardingsphereproxy.yaml")), "---")
	m, errs := FromProxy(decode[v1alpha1.ShardingSphereProxy](proxy))
	spec := decode[v1alpha1.ShardingSphereProxyServerConfig](config).Spec
	s, more := ParseServer(specPath, spec, secretsFor(spec))
	if err := append(errs, more...).ToAggregate(); err != nil {
		t.Fatal(err)
	}
	buildtest.Golden(t, "testdata/proxy.txt", render(m, s))
}

func TestAsPeopleTypeIt(t *testing.T) {
	crd := crdtest.Parse(t, crdtest.Own(t, "artifacts/crds/shardingsphere.apache.org_computenodes.yaml"))
	want := render(node(t, everything))
	for name, replacements := range map[string][]string{
		"other letter case": {
			"NodePort", "nodeport", "TCP", "tcp", "mysql", "MySQL", "Cluster", "CLUSTER", "Etcd", "etcd", "PostgreSQL", "postgresql", "2Gi", "2gi",
			"DATABASE_PERMITTED", "database_permitted", `sql-show: "true"`, `SQL-Show: "TRUE"`, "timeToLive", "timetolive", `enabled: "true"` + "\n", "enabled: 'True'\n", "cpu:", "CPU:",
		},
		"older names":    {"DATABASE_PERMITTED", "SCHEMA_PRIVILEGES_PERMITTED", "5.5.2", "v5.5.2", "admin@%", "admin@"},
		"bare values":    {`"2026"`, "2026", `"30"`, "30", `show: "true"`, "show: true", `enabled: "true"}`, "enabled: true}", "500m", "0.5"},
		"quoted numbers": {"3308", `"3308"`, "30432", `"30432"`, "9091", `"9091"`},
		"CRLF":           {"\n", "\r\n"},
		"empty fields":   {"  replicas:", "  image: ''\n  pod:\n  service: {}\n  replicas:", "props: {proxy", "props: {sql-simple: '', kernel-executor-size: , proxy", "type: Cluster", "type:"},
	} {
		stored, err := crd.Admit([]byte(strings.NewReplacer(replacements...).Replace(everything)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := gocmp.Diff(want, render(node(t, string(stored)))); diff != "" {
			t.Errorf("%s (-clean +typed):\n%s", name, diff)
		}
	}
}

func TestWhatEachSpecGives(t *testing.T) {
	const agent = `metadata: {annotations: {shardingsphere.apache.org/java-agent-enabled: "true"}}, `
	const etcd = "bootstrap: {serverConfig: {mode: {repository: {type: Etcd, props: {namespace: a, server-lists: b}}}}}"
	for manifest, wants := range map[string][]string{
		"spec: {}": {"image: apache/shardingsphere-proxy:5.5.2", "cpu: 200m", "-XX:MaxRAM=2147483648", `- "3307"`, `"MySQL"`, "type: Standalone", "!initContainers"},
		"spec: {resources: {limits: {cpu: 100m, memory: 1Gi}}}":                                                                                                  {"!cpu: 200m", "!MaxRAM="},
		"spec: {image: mirror/proxy:1, serverVersion: 5.4.1}":                                                                                                    {"image: mirror/proxy:1"},
		"spec: {portBindings: [{name: debug, containerPort: 5005}, {name: s, containerPort: 3307}]}":                                                             {`- "3307"`},
		"spec: {env: [{name: PORT, value: '4000'}]}":                                                                                                             {`- "4000"`, "port: 4000"},
		"spec: {env: [{name: PORT, value: '4000'}], portBindings: [{containerPort: 3307}]}":                                                                      {`- "3307"`},
		"spec: {portBindings: [{name: a, containerPort: 3307}, {name: b, containerPort: 5432}], bootstrap: {serverConfig: {props: {proxy-default-port: 5432}}}}": {`- "5432"`},
		"spec: {portBindings: [{containerPort: 3307, nodePort: 30001}]}":                                                                                         {"!nodePort", "targetPort: proxy-port"},
		"spec: {portBindings: [{name: a, containerPort: 1}, {name: b, containerPort: 1, servicePort: 2}]}":                                                       {"!targetPort: b"},
		"spec: {storageNodeConnector: {type: mysql, version: 5.1.47}}":                                                                                           {"/mysql/mysql-connector-java/5.1.47/mysql-connector-java-5.1.47.jar", "suffix=.sha1"},
		"spec: {storageNodeConnector: {type: postgresql, version: 42.7.5}}":                                                                                      {"/org/postgresql/postgresql/42.7.5/postgresql-42.7.5.jar"},
		"spec: {storageNodeConnector: {type: mysql, version: 5.1.47}, downloads: {skip: true}}":                                                                  {"!initContainers"},
		"spec: {serverVersion: 5.5.0, " + etcd + "}":                                                                                                             {"/io/vertx/vertx-grpc/4.5.1/vertx-grpc-4.5.1.jar", "vertx-core-4.5.1.jar", "!protocol-type"},
		agent + "spec: {portBindings: [{containerPort: 3307}]}":                                                                                                  {"Prometheus:\n            port: 9090", "name: metrics", "5.5.2-shardingsphere-agent-bin.tar.gz", "suffix=.sha512"},
		agent + "spec: {serverVersion: 5.3.0, bootstrap: {agentConfig: {plugins: {logging: {file: {props: {a: b}}}}}}}":                                          {"BaseLogging", "agent/shardingsphere-agent.jar", "!Prometheus", "!name: metrics"},
		"metadata: {annotations: {computenode.shardingsphere.org/logback: '<configuration debug=\"true\"/>'}}":                                                   {"--- logback.xml\n<configuration debug"},
		"metadata: {labels: {a: b}}, spec: {selector: {matchExpressions: [{key: a, operator: Exists}]}}":                                                         {"  selector:\n    app.kubernetes.io/managed-by: dbwright"},
	} {
		m, s := node(t, "{"+manifest+"}")
		s.Users = []User{{"root", AnyHost, "secret"}}
		got := render(m, s)
		for _, want := range wants {
			if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
				t.Errorf("%s: want %q", manifest, want)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	config := func(text string) string { return "spec: {bootstrap: {serverConfig: {" + text + "}}}" }
	for manifest, want := range map[string]string{
		"spec: {serverVersion: 5.2.1}":                                                     "spec.serverVersion: Invalid value: \"5.2.1\": must be 5.3.0 or later",
		"spec: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}":                        "must not exceed its limit",
		"spec: {portBindings: [{containerPort: 1}, {containerPort: 2}]}":                   "spec.portBindings[0].name: Required",
		"spec: {portBindings: [{name: a, containerPort: 1}, {name: b, containerPort: 1}]}": "spec.portBindings[1].servicePort: Duplicate",
		"spec: {portBindings: [{containerPort: '70000'}]}":                                 "spec.portBindings[0].containerPort",
		"spec: {selector: {matchExpressions: [{key: a, operator: Exists}]}}":               "does not select the pods",
		"spec: {selector: {matchLabels: {dbwright.io/role: primary}}}":                     "does not select the pods",
		"spec: {bootstrap: {logbackConfig: '<configuration><root></configuration>'}}":      "spec.bootstrap.logbackConfig",
		"spec: {probes: {livenessProbe: {periodSeconds: 2147483648}}}":                     "periodSeconds",
		"metadata: {annotations: {shardingsphere.apache.org/java-agent-enabled: 'on'}}":    "must be true or false",
		config("authority: {users: [{user: a, password: ''}]}"):                            "users[0].password: Invalid value: must not be empty",
		config("authority: {users: [{user: 'a:hunter2', password: hunter2}]}"):             "users[0].user",
		config("authority: {users: [{user: a, password: b}, {user: A@%, password: c}]}"):   "users[1].user: Duplicate",
		config("authority: {privilege: {type: DATABASE_PERMITTED}}"):                       "user-database-mappings]: Required",
		config("mode: {type: Cluster}"):                                                    "server-lists]: Required",
		config("mode: {repository: {props: {digest: hunter2, DIGEST: 'hunter2!'}}}"):       "given twice",
		config("mode: {repository: {props: {maxRetries: many}}}"):                          "maxRetries]: Invalid value: \"many\"",
		config("props: {sql-show: 'on'}"):                                                  "must be true or false",
		config("props: {proxy-frontend-database-protocol-type: Oracle}"):                   "must be one of [MySQL PostgreSQL openGauss]",
	} {
		if _, _, err := parseNode("{" + manifest + "}"); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s gave %v, want %q", manifest, err, want)
		}
	}
}

func TestRollingUpdateAnnotations(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"", ""}: "1 0", {" 2 ", "1"}: "2 1", {"25%", "0%"}: "25% 0%", {"0", "1"}: "0 1",
		{"0", ""}: "no update could begin", {"-1", ""}: "must be a number", {"", "many"}: "must be a number",
	} {
		proxy := decode[v1alpha1.ShardingSphereProxy]("metadata: {name: demo}")
		proxy.Annotations = map[string]string{v1alpha1.MaxSurgeAnnotation: given[0], v1alpha1.MaxUnavailableAnnotation: given[1]}
		m, errs := FromProxy(proxy)
		got := m.MaxSurge.String() + " " + m.MaxUnavailable.String()
		if len(errs) > 0 {
			got = errs.ToAggregate().Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", given, got, want)
		}
	}
}

func TestCaveats(t *testing.T) {
	config := func(text string) string { return "bootstrap: {serverConfig: {" + text + "}}" }
	for spec, want := range map[string]string{
		"":                      "",
		"serverVersion: latest": "version latest is run as if it were 5.5.2, the newest that is known",
		"replicas: 2":           "in Standalone mode each pod has its own",
		"serverVersion: 5.3.2, " + config("props: {proxy-backend-executor-suitable: olap}"): "",
		"serverVersion: 5.4.0, " + config("props: {proxy-backend-executor-suitable: olap}"): "version 5.4.0 ignores the prop proxy-backend-executor-suitable",
		config("props: {sql_show: true}"):                                "version 5.5.2 ignores the prop sql_show",
		config("authority: {users: [{user: a@192.0.2.1, password: b}]}"): "",
		config("authority: {users: [{user: a@localhost, password: b}]}"): "a@localhost can never log in",
		config("props: {proxy-frontend-database-protocol-type: MySQL}, mode: {repository: {type: etcd, props: {namespace: a, server-lists: b}}}"): "on etcd, pipeline jobs and statistics do not work",
		"env: [{name: PORT, value: '1'}], portBindings: [{containerPort: 2}]":                                                                     "the variable PORT is ignored",
		"portBindings: [{containerPort: 2, protocol: UDP}]":                                                                                       "no port binding leads to port 3307",
		config("mode: {type: Standalone, repository: {type: ZooKeeper}}"):                                                                         "Standalone mode ignores the repository",
		config("mode: {repository: {props: {namespace: a, server-lists: b}}}"):                                                                    "without the prop proxy-frontend-database-protocol-type",
	} {
		if got := strings.Join(Caveats(node(t, "spec: {"+spec+"}")), "; "); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s gave %q, want %q", spec, got, want)
		}
	}
}

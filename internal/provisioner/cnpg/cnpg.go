// Package cnpg provisions CloudNativePG clusters.
package cnpg

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/internal/provisioner"
	"github.com/dbwright/dbwright/internal/provisioner/custom"
)

const (
	maxNameLength    = 50
	defaultInstances = 3
	port             = 5432

	healthyPhase    = "Cluster in healthy state"
	healthyInstance = "healthy"
)

// Kind is the provisioner cloud-native-pg.
var Kind = custom.Kind[Cluster]{
	Resource: schema.GroupVersionResource{Group: "postgresql.cnpg.io", Version: "v1", Resource: "clusters"},
	Name:     "Cluster",
	Plan:     plan,
	Build:    build,
	Describe: describe,
	// Only with this does the operator notice a changed password at once.
	GivenLoginLabels: labels.Set{"cnpg.io/reload": "true"},
}

func plan(node provisioner.Node, s provisioner.Settings) (provisioner.Plan, error) {
	r := s.Parameters.Read()
	readSpec(r)
	return custom.Plan(node, s, r, maxNameLength)
}

// readSpec takes the upstream operator's parameters, some of which are named unlike the fields that they set.
func readSpec(r *provisioner.Reader) spec {
	number := func(key string) *int32 { return r.Int(key, 0, math.MaxInt32) }
	s := spec{
		Description:     r.String("description"),
		ImageName:       r.String("imageName"),
		ImagePullPolicy: r.OneOf("imagePullPolicy", "Always", "Never", "IfNotPresent"),
		PostgresUID:     number("postgresUID"),
		PostgresGID:     number("postgresGID"),
		LogLevel:        r.OneOf("logLevel", "error", "warning", "info", "debug", "trace"),

		Instances:       ptr.Deref(r.Int("instances", 1, math.MaxInt32), defaultInstances),
		MinSyncReplicas: number("minSyncReplicas"),
		MaxSyncReplicas: number("maxSyncReplicas"),
		Storage:         storage{Size: custom.Size(r, "storage.size"), StorageClass: r.String("storage.storageClass")},
		Backup:          backup{RetentionPolicy: r.String("backup.retentionPolicy"), Target: r.OneOf("backup.target", "primary", "prefer-standby")},

		EnableSuperuserAccess: r.Bool("enableSuperuserAccess"),
		SuperuserSecret:       reference{r.String("superuserSecret")},
		Certificates: certificates{
			ServerCASecret:       r.String("certificates.serverCASecret"),
			ServerTLSSecret:      r.String("certificates.serverTLSSecret"),
			ReplicationTLSSecret: r.String("certificates.replicationTLSSecret"),
			ClientCASecret:       r.String("certificates.clientCASecret"),
			ServerAltDNSNames:    r.List("certificates.ServerAltDNSNames"),
		},

		StartDelay:            number("maxStartDelay"),
		StopDelay:             number("maxStopDelay"),
		SwitchoverDelay:       number("maxSwitchoverDelay"),
		FailoverDelay:         number("failoverDelay"),
		PrimaryUpdateStrategy: r.OneOf("primaryUpdateStrategy", "unsupervised", "supervised"),
		PrimaryUpdateMethod:   r.OneOf("primaryUpdateMethod", "restart", "switchover"),
	}
	switch enabled, source := r.Bool("replicaCluster.enabled"), r.String("replicaCluster.source"); {
	case source != "":
		s.Replica = replica{Enabled: new(ptr.Deref(enabled, false)), Source: source}
	case ptr.Deref(enabled, false):
		r.Refuse("replicaCluster.source", "it is required of a replica cluster")
	}
	switch least, most := ptr.Deref(s.MinSyncReplicas, 0), ptr.Deref(s.MaxSyncReplicas, 0); {
	case most >= s.Instances:
		r.Refuse("maxSyncReplicas", "it must be less than instances, which is %d", s.Instances)
	case least > most:
		r.Refuse("minSyncReplicas", "it must be at most maxSyncReplicas, which is %d", most)
	}
	return s
}

func build(id provisioner.Identity, s provisioner.Settings, givenLogin string) *Cluster {
	c := &Cluster{Spec: readSpec(s.Parameters.Read())}
	// Left to the defaults, this does not clash with the way in which a handed-over cluster began.
	if app := (application{id.Database, id.Username, reference{givenLogin}}); app != (application{Database: custom.DefaultName, Owner: custom.DefaultName}) {
		c.Spec.Bootstrap.InitDB = app
	}
	return c
}

func describe(c *Cluster) (provisioner.State, string) {
	endpoint := func(service string) provisioner.Endpoint {
		return provisioner.Endpoint{Host: service + "." + c.Namespace + ".svc", Port: port}
	}
	app := cmp.Or(c.Spec.Bootstrap.Recovery, c.Spec.Bootstrap.BaseBackup, c.Spec.Bootstrap.InitDB)
	database := cmp.Or(app.Database, custom.DefaultName)
	state := provisioner.State{
		Dialect:  provisioner.PostgreSQL,
		Cluster:  &provisioner.Cluster{Health: custom.Health(c.Status.Phase == healthyPhase, c.Status.Phase, c.Status.PhaseReason)},
		Writer:   endpoint(c.Name + "-rw"),
		Database: database,
		Login:    provisioner.Login{Username: cmp.Or(app.Owner, database)},
	}
	states := map[string]string{}
	for _, pod := range c.Status.InstanceNames {
		states[pod] = ""
	}
	for word, pods := range c.Status.InstancesStatus {
		for _, pod := range pods {
			states[pod] = word
		}
	}
	for _, pod := range slices.Sorted(maps.Keys(states)) {
		state.Instances = append(state.Instances, provisioner.Instance{
			Health: custom.Health(states[pod] == healthyInstance, states[pod], ""), Name: pod, Endpoint: provisioner.Endpoint{Host: pod, Port: port},
		})
	}
	if alone := slices.Equal(c.Status.InstancesStatus[healthyInstance], []string{c.Status.CurrentPrimary}); c.Spec.Instances > 1 && !alone {
		state.Reader = endpoint(c.Name + "-ro")
	}
	return state, cmp.Or(app.Secret.Name, c.Name+"-app")
}

package cnpg

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/dbwright/dbwright/internal/provisioner"
	"github.com/dbwright/dbwright/test/buildtest"
	"github.com/dbwright/dbwright/test/crdtest"
)

// everything has each of the upstream operator's parameters.
var everything = provisioner.Parameters{
	"instances": "4", "storage.size": "10gi", "description": "shop", "imageName": "postgresql:17", "imagePullPolicy": "always",
	"postgresUID": "26", "postgresGID": "0", "minSyncReplicas": "1", "maxSyncReplicas": "2", "logLevel": "Debug",
	"replicaCluster.enabled": "false", "replicaCluster.source": "origin", "enableSuperuserAccess": "true", "superuserSecret": "root",
	"certificates.serverCASecret": "a", "certificates.serverTLSSecret": "b", "certificates.replicationTLSSecret": "c",
	"certificates.clientCASecret": "d", "certificates.ServerAltDNSNames": "x.example, y.example",
	"maxStartDelay": "1", "maxStopDelay": "2", "maxSwitchoverDelay": "3", "failoverDelay": "4",
	"primaryUpdateStrategy": "supervised", "primaryUpdateMethod": "switchover", "backup.retentionPolicy": "30d", "backup.target": "primary",
}

func TestEveryParameterSetsARealField(t *testing.T) {
	settings := provisioner.Settings{Parameters: everything, Database: "shop"}
	planned, err := plan(provisioner.Node{Name: "demo"}, settings)
	if err != nil || len(planned.Ignored) > 0 {
		t.Fatal(planned.Ignored, err)
	}
	built := buildtest.Must(yaml.Marshal(build(planned.Identity, settings, "given").Spec))
	buildtest.Golden(t, "testdata/everything.yaml", string(built))

	manifest := "apiVersion: a/b\nkind: C\nmetadata: {name: demo}\nspec:\n  " + strings.ReplaceAll(string(built), "\n", "\n  ")
	if _, err := crdtest.Parse(t, crdtest.Upstream(t, "crds/postgresql.cnpg.io_clusters.yaml")).Admit([]byte(manifest)); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	for want, parameters := range map[string]provisioner.Parameters{
		"maxSyncReplicas: it must be less than instances": {"maxSyncReplicas": "3"},
		"minSyncReplicas: it must be at most":             {"minSyncReplicas": "1"},
		"storage.size: it must be an amount with a unit":  {"storage.size": "10"},
		"replicaCluster.source: it is required":           {"replicaCluster.enabled": "true"},
		`cluster-identifier: "de.mo" must start`:          {},
	} {
		if _, err := plan(provisioner.Node{Name: "de.mo"}, provisioner.Settings{Parameters: parameters}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAHandedOverClusterKeepsItsLogin(t *testing.T) {
	var c Cluster
	c.Name, c.Spec.Bootstrap.Recovery = "demo", application{Database: "old", Secret: reference{"theirs"}}
	if state, secret := describe(&c); state.Database != "old" || state.Login.Username != "old" || secret != "theirs" {
		t.Errorf("got %+v and Secret %s", state, secret)
	}
}

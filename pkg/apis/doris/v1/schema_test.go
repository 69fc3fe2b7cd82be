package v1_test

import (
	"fmt"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	v1 "github.com/dbwright/dbwright/pkg/apis/doris/v1"
	"github.com/dbwright/dbwright/test/buildtest"
	"github.com/dbwright/dbwright/test/crdtest"
)

const file = "disaggregated.cluster.doris.com_dorisdisaggregatedclusters.yaml"

func TestSchema(t *testing.T) { crdtest.Conforms[v1.DorisDisaggregatedCluster](t, file) }

func TestRefusalsNameTheCause(t *testing.T) {
	crd := crdtest.Parse(t, crdtest.Own(t, "artifacts/crds/"+file))
	example := buildtest.Must(yaml.YAMLToJSON(crdtest.Own(t, "artifacts/examples/doris.yaml")))
	groups := func(ids ...string) string {
		return "spec: {computeGroups: [{image: be, uniqueId: " + strings.Join(ids, "}, {image: be, uniqueId: ") + "}]}"
	}
	for change, want := range map[string]string{
		"spec: {feSpec: {replicas: '3', limits: {memory: 4gi}}, enableDecommission: 'true'}":                          "<nil>",
		"spec: {adminUser: {name: ' Admin'}}":                                                                         "must not be admin",
		"spec: {feSpec: {replicas: null}}":                                                                            "must be at least electionNumber",
		"spec: {feSpec: {electionNumber: 0}}":                                                                         "must be at least 1",
		"spec: {metaService: {image: ' '}}":                                                                           "spec.metaService.image",
		"spec: {feSpec: {secrets: [{secretName: a}], configMaps: [{name: b}]}}":                                       "cannot both be mounted",
		"spec: {feSpec: {limits: {memory: 1e30}}}":                                                                    "should be less than or equal to",
		"spec: {feSpec: {persistentVolume: {persistentVolumeClaimSpec: {resources: {requests: {storage: '1e30'}}}}}}": "at_most_1Ei",
		"metadata: {name: de.mo}":                                                                                     "metadata.name must start with a letter",
		groups("a_b", "a-b"):                                                                                          "is repeated",
		groups("a", "a_external"):                                                                                     "with -external",
		groups("fe_internal"):                                                                                         "other parts",
		groups("Upper"):                                                                                               "spec.computeGroups[0].uniqueId",
		groups(strings.Repeat("a", 48)):                                                                               "51 characters together",
	} {
		if _, err := crd.Admit(buildtest.Must(jsonpatch.MergePatch(example, buildtest.Must(yaml.YAMLToJSON([]byte(change)))))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v, want %q", change, err, want)
		}
	}
}

package v1_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/pkg/apis/common"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/test/crdtest"
)

const crdFile = "controller.k8s.do_opengausses.yaml"

func ours(t *testing.T) crdtest.CRD {
	return crdtest.Parse(t, crdtest.Own(t, "artifacts/crds/"+crdFile))
}

func TestSchema(t *testing.T) { crdtest.Conforms[v1.OpenGauss](t, crdFile) }

func TestUpstreamManifestsApply(t *testing.T) {
	crd := ours(t)
	for _, sample := range []string{"opengauss/opengauss.yaml", "opengauss/opengauss-new-master.yaml"} {
		if _, err := crd.Admit(crdtest.Upstream(t, sample)); err != nil {
			t.Errorf("%s: %v", sample, err)
		}
	}
}

func TestEverySizeThatWorksIsAdmitted(t *testing.T) {
	crd, example := ours(t), string(crdtest.Own(t, "artifacts/examples/postgresql.yaml"))
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.StringMatching(`[0-9]{1,19}(\.[0-9]{1,3})?([KkMGgTtPp]|[KkMmGgTtPp][Ii])?|[1-9](\.[0-9])?e[0-9]{1,2}`).Draw(t, "size")
		if _, err := common.Bytes(size).Quantity(); err == nil {
			if _, err := crd.Admit([]byte(strings.Replace(example, "1Gi", `"`+size+`"`, 1))); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestRefusalsNameTheField(t *testing.T) {
	crd, example := ours(t), string(crdtest.Own(t, "artifacts/examples/postgresql.yaml"))
	added := func(line string) [2]string { return [2]string{"\nspec:", "\nspec:\n  " + line} }
	for _, tc := range []struct {
		edit [2]string
		want string
	}{
		{[2]string{"name: demo", "name: 1demo"}, "metadata.name must start with a letter"},
		{[2]string{"name: demo", "name: de.mo"}, "metadata.name"},
		{[2]string{"name: demo", "name: " + strings.Repeat("a", v1.MaxNameLength+1)}, "metadata.name"},
		{[2]string{"replicas: 1", "replicas: 2"}, "spec.opengauss.master.replicas"},
		{[2]string{"replicas: 2", "replicas: -1"}, "spec.opengauss.worker.replicas"},
		{[2]string{"PostgreSQL", "MySQL"}, "must be openGauss or PostgreSQL"},
		{[2]string{"postgres:15", `""`}, "spec.image"},
		{[2]string{"1Gi", `""`}, "spec.resources.requests.storage"},
		{[2]string{"1Gi", "1GB"}, "spec.resources.requests.storage"},
		{[2]string{"1Gi", "{}"}, "spec.resources.requests.storage"},
		{[2]string{"1Gi", "1e30"}, "spec.resources.requests.storage in body should be less than or equal to"},
		{[2]string{"1Gi", `"1e30"`}, "spec.resources.requests.storage in body should match '^(?<at_most_1Ei>"},
		{[2]string{"512Mi", "99999999Pi"}, "at_most_1Ei"},
		{[2]string{"100m", "1e30"}, "spec.resources.requests.cpu"},
		{[2]string{"100m", "99999999999999999999m"}, "at_most_a_million_cores"},
		{[2]string{"512Mi", "512m"}, "spec.resources.limits.memory"},
		{[2]string{"100m", "-1"}, "spec.resources.requests.cpu"},
		{[2]string{"100m", "true"}, "spec.resources.requests.cpu"},
		{added("durability: strong"), "spec.durability"},
		{added("reclaimPolicy: recycle"), "spec.reclaimPolicy"},
		{added("service: {type: ExternalName}"), "spec.service.type"},
		{added("bootstrap: {owner: postgres}"), "spec.bootstrap.owner"},
		{added("bootstrap: {database: template1}"), "spec.bootstrap.database"},
		{added(`bootstrap: {owner: "a\nb"}`), "spec.bootstrap.owner"},
		{added("storageClassName: Not Valid"), "spec.storageClassName"},
		{added("service: {labels: {team: data platform}}"), "spec.service.labels.team"},
		{added("service: {labels: {my team: data}}"), "spec.service.labels"},
		{added("pod: {annotations: {my note: x}}"), "spec.pod.annotations"},
		{added("tls: {secretName: other/secret}"), "spec.tls.secretName"},
		{added("pod: {labels: {dbwright.io/role: primary}}"), "spec.pod.labels"},
		{added("backup: {}"), "spec.backup.bucket"},
		{added("backup: {bucket: 's3://b/p'}"), "must be a bucket's bare name"},
		{added("backup: {bucket: b, path: a/../c}"), "spec.backup.path"},
		{added("backup: {bucket: b, endpoint: 's3.example.com'}"), "spec.backup.endpoint"},
		{added("backup: {bucket: b, endpoint: 'https://id:key@s3.example.com'}"), "spec.backup.endpoint"},
		{added("backup: {bucket: b, retention: 3m}"), "minutes or months"},
		{added("backup: {bucket: b, retention: 0d}"), "spec.backup.retention"},
		{added("backup: {bucket: b, retention: 30}"), "spec.backup.retention"},
		{added("backup: {bucket: b, archiveInterval: 500ms}"), "spec.backup.archiveInterval"},
		{added("backup: {bucket: b, encryption: rot13}"), "must be AES256 or aws:kms"},
		{added("backup: {bucket: b, encryption: AES256, kmsKeyID: k}"), "spec.backup.kmsKeyID"},
		{added("bootstrap: {restore: {bucket: b}}"), "spec.bootstrap.restore.path"},
		{added("bootstrap: {restore: {bucket: b, path: /}}"), "spec.bootstrap.restore.path"},
		{added("bootstrap: {restore: {bucket: b, path: p, time: 2026-12-26 19:00:00}}"), "without a zone it is ambiguous"},
		{added("bootstrap: {restore: {bucket: b, path: p, lsn: '3000060'}}"), "spec.bootstrap.restore.lsn"},
		{added("bootstrap: {restore: {bucket: b, path: p, lsn: 0/1, time: '2026-12-26T19:00:00Z'}}"), "together with time"},
		{added("bootstrap: {restore: {bucket: b, path: p}, sql: [SELECT 1]}"), "spec.bootstrap.sql"},
	} {
		if _, err := crd.Admit([]byte(strings.Replace(example, tc.edit[0], tc.edit[1], 1))); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%q gave %v, want %q", tc.edit[1], err, tc.want)
		}
	}
}

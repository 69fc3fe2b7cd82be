package proxy

import (
	"testing"

	"github.com/dbwright/dbwright/internal/kube/kubetest"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

const autoscaled = "automaticScaling: {enable: true, minInstance: 2, maxInstance: 9}"

func TestTheCountWhenAutoscalingBegins(t *testing.T) {
	for before, want := range map[string]int{autoscaled: 2, "replicas: 5": 5, "replicas: 0": 2} {
		scenario(t, func(f *fixture) {
			f.createConfig("{}")
			f.createProxy("spec: {" + before + "}")
			f.settle()
			f.editProxy("spec: {replicas: 1, " + autoscaled + "}")
			f.settle()
			f.Equal("the count after "+before, *f.deployment().Spec.Replicas, want)
			f.Equal("the autoscalers", f.names("autoscalers"), "[demo]")
			f.ExpectQuiet()
		})
	}
}

func TestTheAutoscalerIsNeverFought(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.createConfig("{}")
		f.createProxy("spec: {" + autoscaled + "}")
		f.settle()
		// Its step falls between our look and our write.
		f.BeforeWrite("patch deployments/demo", func() { f.editDeployment("spec: {replicas: 7}") })
		f.editProxy("spec: {version: 5.5.0}")
		f.settle()
		f.Equal("the count", *f.deployment().Spec.Replicas, 7)
		f.expect(v1alpha1.ConditionPodsCurrent, "True")

		f.Writes()
		f.editDeployment("spec: {replicas: 4}")
		f.settle()
		for _, write := range f.Writes() {
			f.Equal("a write after its next step", write, "update shardingsphereproxies/demo/status")
		}

		kubetest.Patch(f.Scenario, f.User.Kube.AutoscalingV2().HorizontalPodAutoscalers(namespace), "demo",
			`status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: no metrics}]}`)
		f.settle()
		f.expect(v1alpha1.ConditionAutoscalerReady, "False AutoscalerInactive: FailedGetResourceMetric: no metrics")
		f.expect(v1alpha1.ConditionReady, "True")

		f.editProxy("spec: {replicas: 3, automaticScaling: {enable: false}}")
		f.settle()
		f.Equal("the count and the autoscalers", []any{*f.deployment().Spec.Replicas, f.names("autoscalers")}, "[3 []]")
		f.expect(v1alpha1.ConditionAutoscalerReady, "absent")
	})
}

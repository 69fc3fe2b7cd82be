package proxy

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
)

const defaultUtilization = 80

// Autoscaler returns the autoscaler of a model that has one.
func Autoscaler(m Model) *autoscalingv2.HorizontalPodAutoscaler {
	return &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: m.Names.Meta(m.Names.Name), Spec: *m.Autoscaler}
}

func autoscalerOf(errs *field.ErrorList, name string, given v1alpha1.AutomaticScaling) *autoscalingv2.HorizontalPodAutoscalerSpec {
	spec := &autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: appsv1.SchemeGroupVersion.String(), Kind: "Deployment", Name: name},
		MinReplicas:    new(int32(max(given.MinInstance, 1))),
		MaxReplicas:    int32(given.MaxInstance),
		Metrics:        given.CustomMetrics,
		Behavior: &autoscalingv2.HorizontalPodAutoscalerBehavior{
			ScaleUp: &autoscalingv2.HPAScalingRules{StabilizationWindowSeconds: new(int32(given.ScaleUpWindows))},
			ScaleDown: &autoscalingv2.HPAScalingRules{
				StabilizationWindowSeconds: new(int32(given.ScaleDownWindows)),
				Policies:                   []autoscalingv2.HPAScalingPolicy{{Type: autoscalingv2.PodsScalingPolicy, Value: 1, PeriodSeconds: 30}},
			},
		},
	}
	if len(spec.Metrics) == 0 {
		spec.Metrics = []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
			Name:   corev1.ResourceCPU,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(int32(cmp.Or(given.Target, defaultUtilization)))},
		}}}
	}
	if spec.MaxReplicas < *spec.MinReplicas {
		*errs = append(*errs, field.Invalid(specPath.Child("automaticScaling", "maxInstance"), spec.MaxReplicas, "must be at least 1, and at least minInstance"))
	}
	return spec
}

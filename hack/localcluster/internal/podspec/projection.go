package podspec

import corev1 "k8s.io/api/core/v1"

// Projection restates any volume whose files come from the API as a projected one. It gives nil for the others.
func Projection(v *corev1.VolumeSource) *corev1.ProjectedVolumeSource {
	single := func(mode *int32, source corev1.VolumeProjection) *corev1.ProjectedVolumeSource {
		return &corev1.ProjectedVolumeSource{DefaultMode: mode, Sources: []corev1.VolumeProjection{source}}
	}
	switch {
	case v.Secret != nil:
		return single(v.Secret.DefaultMode, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: v.Secret.SecretName},
			Items:                v.Secret.Items, Optional: v.Secret.Optional,
		}})
	case v.ConfigMap != nil:
		return single(v.ConfigMap.DefaultMode, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: v.ConfigMap.LocalObjectReference,
			Items:                v.ConfigMap.Items, Optional: v.ConfigMap.Optional,
		}})
	case v.DownwardAPI != nil:
		return single(v.DownwardAPI.DefaultMode, corev1.VolumeProjection{
			DownwardAPI: &corev1.DownwardAPIProjection{Items: v.DownwardAPI.Items},
		})
	}
	return v.Projected
}

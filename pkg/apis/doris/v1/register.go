package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// SchemeGroupVersion is the group and version of this package's kind.
var SchemeGroupVersion = schema.GroupVersion{Group: "disaggregated.cluster.doris.com", Version: "v1"}

// The kind and its resource.
var (
	ClusterKind     = SchemeGroupVersion.WithKind("DorisDisaggregatedCluster")
	ClusterResource = SchemeGroupVersion.WithResource("dorisdisaggregatedclusters")
)

// Resource qualifies a resource name with this package's group.
func Resource(resource string) schema.GroupResource {
	return SchemeGroupVersion.WithResource(resource).GroupResource()
}

// AddToScheme registers this package's kind.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(SchemeGroupVersion, &DorisDisaggregatedCluster{}, &DorisDisaggregatedClusterList{})
	metav1.AddToGroupVersion(scheme, SchemeGroupVersion)
	return nil
}

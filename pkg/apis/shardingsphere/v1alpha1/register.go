package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// SchemeGroupVersion is the group and version of this package's kinds.
var SchemeGroupVersion = schema.GroupVersion{Group: "shardingsphere.apache.org", Version: "v1alpha1"}

// The kinds and their resources.
var (
	ComputeNodeKind      = SchemeGroupVersion.WithKind("ComputeNode")
	ComputeNodeResource  = SchemeGroupVersion.WithResource("computenodes")
	ProxyKind            = SchemeGroupVersion.WithKind("ShardingSphereProxy")
	ProxyResource        = SchemeGroupVersion.WithResource("shardingsphereproxies")
	ServerConfigKind     = SchemeGroupVersion.WithKind("ShardingSphereProxyServerConfig")
	ServerConfigResource = SchemeGroupVersion.WithResource("shardingsphereproxyserverconfigs")

	StorageNodeKind         = SchemeGroupVersion.WithKind("StorageNode")
	StorageNodeResource     = SchemeGroupVersion.WithResource("storagenodes")
	StorageProviderKind     = SchemeGroupVersion.WithKind("StorageProvider")
	StorageProviderResource = SchemeGroupVersion.WithResource("storageproviders")
)

// Resource qualifies a resource name with this package's group.
func Resource(resource string) schema.GroupResource {
	return SchemeGroupVersion.WithResource(resource).GroupResource()
}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(SchemeGroupVersion,
		&ComputeNode{}, &ComputeNodeList{},
		&ShardingSphereProxy{}, &ShardingSphereProxyList{},
		&ShardingSphereProxyServerConfig{}, &ShardingSphereProxyServerConfigList{},
		&StorageNode{}, &StorageNodeList{},
		&StorageProvider{}, &StorageProviderList{},
	)
	metav1.AddToGroupVersion(scheme, SchemeGroupVersion)
	return nil
}

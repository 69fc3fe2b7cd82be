// Package v1 holds the kind that runs Apache Doris with storage and compute apart.
//
// Every object that this schema or the upstream operator's schema accepts decodes into these types,
// because one that did not would stall the informer for all. See common.Unreadable.
//
// +k8s:deepcopy-gen=package
// +kubebuilder:validation:Optional
// +groupName=disaggregated.cluster.doris.com
// +groupGoName=Doris
package v1

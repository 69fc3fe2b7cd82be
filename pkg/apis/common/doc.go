// Package common holds the API types that more than one group uses.
//
// +k8s:deepcopy-gen=package
package common

package main

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/manager"
	"github.com/dbwright/dbwright/pkg/resources/workload"
)

// constraintsGroup serves OpenShift's security context constraints.
const constraintsGroup = "security.openshift.io"

// detectPlatform asks only for the list of groups, which is whole even while the server behind one is down.
func detectPlatform(api discovery.ServerGroupsInterface) (workload.Platform, error) {
	list, err := api.ServerGroups()
	if err != nil {
		return workload.Platform{}, fmt.Errorf("asking the API server for its groups: %w", err)
	}
	return workload.Platform{OpenShift: slices.ContainsFunc(list.Groups, func(g metav1.APIGroup) bool { return g.Name == constraintsGroup })}, nil
}

// onPlatform builds a controller whose pods must suit the platform.
func onPlatform(build func(*kube.Env, workload.Platform) (manager.Controller, error)) func(*kube.Env) (manager.Controller, error) {
	return func(env *kube.Env) (manager.Controller, error) {
		platform, err := detectPlatform(env.Kube.Discovery())
		if err != nil {
			return nil, err
		}
		return build(env, platform)
	}
}

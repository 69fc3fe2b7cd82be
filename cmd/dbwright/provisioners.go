package main

import (
	"context"
	"fmt"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/provisioner/cnpg"
	"github.com/dbwright/dbwright/internal/provisioner/custom"
	"github.com/dbwright/dbwright/internal/provisioner/opengauss"
	"github.com/dbwright/dbwright/internal/provisioner/rds"
	"github.com/dbwright/dbwright/pkg/apis/shardingsphere/v1alpha1"
	"github.com/dbwright/dbwright/pkg/controller/storagenode"
)

// provisioners does no I/O, so a cluster without AWS or CloudNativePG never notices that they are there.
func (o options) provisioners(env *kube.Env) map[string]storagenode.System {
	o.aws.Installation = o.installation(env.Kube)
	aws := rds.New(o.aws)
	return map[string]storagenode.System{
		v1alpha1.ProvisionerRDSInstance:   {Provisioner: aws.Instance(), Snapshots: true},
		v1alpha1.ProvisionerRDSCluster:    {Provisioner: aws.Cluster(), Snapshots: true},
		v1alpha1.ProvisionerAurora:        {Provisioner: aws.Aurora(), Snapshots: true},
		v1alpha1.ProvisionerCloudNativePG: {Provisioner: custom.New(env, cnpg.Kind)},
		v1alpha1.ProvisionerOpenGauss:     {Provisioner: custom.New(env, opengauss.Kind), Borrows: true},
	}
}

// installation returns the name that tells this cluster's databases from another's in the same AWS account.
func (o options) installation(client kubernetes.Interface) func(context.Context) (string, error) {
	var known atomic.Pointer[string]
	known.Store(&o.installationID)
	return func(ctx context.Context) (string, error) {
		if *known.Load() == "" {
			system, err := client.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
			if err != nil {
				return "", fmt.Errorf("the controller needs --installation-id, since it cannot read its default: %w", err)
			}
			known.Store(new(string(system.UID)))
		}
		return *known.Load(), nil
	}
}

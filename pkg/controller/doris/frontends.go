package doris

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/doris/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/doris"
)

const reasonNoCatalog = "CatalogNotPersistent"

// syncFrontends comes last in an upgrade, and second in a creation.
func (p *pass) syncFrontends(ctx context.Context) error {
	w := p.frontends
	w.unbuilt = cmp.Or(w.unbuilt, p.account)
	w.relyOn(p.metaService, resources.BRPCPort)
	count, errScale := p.scaleIn(ctx, w)
	err := p.syncPart(ctx, w, count, append([]*part{p.metaService}, p.groups...))
	p.next.Status.FEStatus = v1.FrontendsStatus{PartStatus: w.describe(w.ready(p.model.Followers) > 0), ClusterID: p.model.Names.ID()}
	return errors.Join(errScale, err)
}

// nextFrontend chooses among the outdated: observers, then followers, then the master. Only an upgrade waits for SQL
// to name that, since another edit may be the very cure for SQL.
func (p *pass) nextFrontend(outdated []int32) (int32, error) {
	w := p.frontends
	master, known := int32(0), p.model.Followers == 1
	for ordinal := range w.pods {
		if row := p.census.rowOf(w.Names, ordinal, w.address(ordinal)); row != nil && row.master {
			master, known = ordinal, true
		}
	}
	next := outdated[0] // Observers have the highest ordinals.
	if next == master && len(outdated) > 1 {
		next = outdated[1]
	}
	switch {
	case !known && next < p.model.Followers && imageAsked(w.pods[next], w) != w.Image:
		return 0, status.Problemf(reasonSQLFailed, "%s: no follower is upgraded until the master is known: %v", w.set.Name, p.sqlTrouble)
	case next == 0 && p.model.Followers == 1 && w.fragile():
		return 0, status.Problemf(reasonNoCatalog, "%s is outdated, but has no volume and the only copy of the catalog; to lose that, delete the pod", w.Names.Pod(0))
	}
	return next, nil
}

// fragile reports whether the part's pods keep the catalog in an emptyDir.
func (w *part) fragile() bool {
	return slices.ContainsFunc(w.Volumes, func(v resources.Volume) bool { return v.Catalog && !v.Persistent() })
}

// oldQueryPort returns one that a frontend listens on and the config no longer has, or else 0.
func (w *part) oldQueryPort() int32 {
	for _, ordinal := range slices.Sorted(maps.Keys(w.pods)) {
		port := portOf(w.pods[ordinal].Spec, resources.QueryPort)
		if port != 0 && !slices.ContainsFunc(w.Config.Ports, func(now corev1.ContainerPort) bool { return now.ContainerPort == port }) {
			return port
		}
	}
	return 0
}

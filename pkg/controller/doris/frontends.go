package doris

import (
	"cmp"
	"context"
	"errors"

	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/doris/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/doris"
)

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

// masterLast ranks the frontends for a restart: observers, then followers, then the master. With one follower
// that needs no SQL.
func (p *pass) masterLast() (rank func(ordinal int32) int, _ error) {
	master, known := int32(0), p.model.Followers == 1
	if p.census != nil {
		for ordinal, pod := range p.frontends.pods {
			if row := p.census.rowOf(p.frontends.Names, ordinal, pod.Status.PodIP); row != nil && row.master {
				master, known = ordinal, true
			}
		}
	}
	if !known {
		return nil, status.Problemf(status.ReasonWaiting, "%s: no pod is restarted until the master is known", p.frontends.Names.StatefulSet())
	}
	return func(ordinal int32) int {
		switch {
		case ordinal == master:
			return 2
		case ordinal < p.model.Followers:
			return 1
		}
		return 0
	}, nil
}

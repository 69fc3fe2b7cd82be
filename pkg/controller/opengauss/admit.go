package opengauss

import (
	"context"

	"github.com/dbwright/dbwright/internal/kube/status"
)

// admit returns the reason, if any, for which nothing at all may be created for a resource. A cluster
// that runs is always admitted, so that a bad edit leaves its members looked after.
func (p *pass) admit(ctx context.Context) error {
	if p.set != nil {
		return nil
	}
	if set, err := p.statefulSets.Owned(ctx, p.owner, p.model.Names.StatefulSet()); set != nil || err != nil {
		p.set = set
		return err // Another's set of that name would mount our claims.
	}
	// The upstream operator's Services name the same owner as ours would, and would be taken over.
	name := p.model.Names.UpstreamStatefulSet()
	upstream, err := p.statefulSets.Live(ctx, p.og.Namespace, name)
	switch {
	case err != nil:
		return err
	case upstream != nil && p.owner.Owns(upstream):
		problem := status.Problemf(status.ReasonResourceExists,
			"StatefulSet %s shows that the upstream operator runs this resource, on a layout that cannot be adopted; it is left untouched", name)
		problem.Again = status.Recheck
		return problem
	}
	return p.invalid
}

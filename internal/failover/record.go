package failover

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// Next returns the record to store, which is the current one if nothing should change. If no primary
// can be named safely, the error says why.
func (c Cluster) Next() (Record, error) {
	if c.Record.Epoch == 0 || c.outranked() {
		return c.establish()
	}
	next := c.Record
	if primary := c.primary().Report; next.SystemID == "" && primary != nil && primary.SystemID != "" && primary.Assignment.Epoch == next.Epoch {
		next.SystemID = primary.SystemID
		next.Revision++
		return next, nil
	}
	return c.nextQuorum(), nil
}

// outranked reports whether a member holds a later order than the record gives, as after the API
// server has been restored from a backup. It looks the same from an old cache, but then the
// compare-and-swap fails.
func (c Cluster) outranked() bool {
	recorded := api.Assignment{Epoch: c.Record.Epoch, Revision: c.Record.Revision}
	return slices.ContainsFunc(c.Members, func(m Member) bool {
		return m.Report != nil && recorded.Precedes(m.Report.Assignment)
	})
}

// establish makes a record from what the volumes hold, for a new cluster or one whose status was lost.
// It opens an epoch above all that members have stored.
//
// It never moves the primary: a member with data keeps its role, so the one volume that calls itself
// primary holds every commit.
func (c Cluster) establish() (Record, error) {
	var primaries, holders, unseen []Member
	epoch := c.Record.Epoch
	for i, m := range c.Members {
		switch r := m.Report; {
		case r == nil && (m.MayHoldData || i == 0):
			unseen = append(unseen, m)
		case r == nil:
			continue
		case r.SystemID != "" && r.Assignment.Role == api.Primary:
			primaries = append(primaries, m)
		case r.HasData || r.Assignment.SystemID != "":
			holders = append(holders, m)
		}
		if m.Report != nil {
			epoch = max(epoch, m.Report.Assignment.Epoch)
		}
	}

	next := Record{Primary: c.Members[0].Name}
	switch {
	case len(primaries) > 1:
		return c.Record, fmt.Errorf("the volumes of %s each hold a primary; delete the claims that do not belong here", list(primaries))
	case len(primaries) == 1:
		next.Primary, next.SystemID = primaries[0].Name, primaries[0].Report.SystemID
	case len(unseen) > 0:
		return c.Record, fmt.Errorf("no primary is chosen until the volumes of %s have been seen, as they may hold data", list(unseen))
	case len(holders) > 0 || c.Record.SystemID != "":
		return c.Record, errors.New("no volume holds the primary's data, and a cluster that has had data is never initialised again; restore its claim, or delete the resource and all its claims to start afresh")
	}
	if c.Record.SystemID != "" && next.SystemID != c.Record.SystemID {
		return c.Record, fmt.Errorf("the volume of %s holds another cluster's data", next.Primary)
	}
	next.Epoch, next.Revision = epoch+1, 1
	next.Ordered = c.quorumOf(c.wanted(next.Primary))
	next.Guaranteed.Standbys = next.Ordered.Standbys // Nothing is promised until the primary confirms it.
	return next, nil
}

func list(members []Member) string { return strings.Join(names(members), ", ") }

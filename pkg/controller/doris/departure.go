package doris

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/dbwright/dbwright/internal/naming"
	sql "github.com/dbwright/dbwright/internal/sqlclient/doris"
	v1 "github.com/dbwright/dbwright/pkg/apis/doris/v1"
)

const (
	// rowLag is longer than the 10 seconds for which rows may lag, or hide while a backend is decommissioned.
	rowLag = 12 * time.Second
	// resendAfter spaces out the repeats of a decommission that does not show, since each hides the row again.
	resendAfter = 5 * time.Minute
)

// departure is a stored scale-in, with what the task needs to carry it out.
type departure struct {
	v1.ScaleIn
	nodes []node
	// wanted is the spec's count, which may have risen again.
	wanted          int32
	drain, podsGone bool
}

func (p *pass) departureOf(w *part, record v1.ScaleIn) departure {
	d := departure{ScaleIn: record, wanted: w.Count, podsGone: record.Dropped && w.replicas() <= record.To}
	// With no backend left in the group, tablets have nowhere to go.
	d.drain = bool(p.ddc.Spec.EnableDecommission) && w.Names.Role == naming.Backend && min(record.To, w.Count) > 0 && !record.Dropped
	for ordinal := record.To; ordinal < record.From; ordinal++ {
		d.nodes, d.podsGone = append(d.nodes, node{w.Names, ordinal, w.address(ordinal)}), d.podsGone && w.pods[ordinal] == nil
	}
	return d
}

// progress is how far a departure has come.
type progress struct {
	err error
	// draining names a pod whose tablets are being moved.
	draining string
	// gone means that no row is left, and that none is about to return.
	gone, podsGone bool

	record v1.ScaleIn
	// emptySince is when the rows were first all missing.
	emptySince time.Time
	nodes      map[int32]nodeProgress
}

type nodeProgress struct {
	// refused means that Doris has turned down the last statement, and that none may have had an effect.
	refused, touched, dropped bool
	decommissioned            time.Time
}

// untouched reports whether there are ordinals in that range, and all are still as they were.
func (s progress) untouched(from, to int32) bool {
	for ordinal := from; ordinal < to; ordinal++ {
		if !s.nodes[ordinal].refused {
			return false
		}
	}
	return from < to
}

// advance sends what is due for each row that is left. A backend adds itself whenever it starts, so its row can
// return until its pod is gone.
func (d departure) advance(ctx context.Context, conn session, rows []row, last progress) progress {
	s := progress{record: d.ScaleIn, podsGone: d.podsGone, nodes: map[int32]nodeProgress{}}
	if last.record.From == d.From && last.record.To == d.To && (d.Dropped || !last.record.Dropped) {
		maps.Copy(s.nodes, last.nodes)
		if last.podsGone == d.podsGone {
			s.emptySince = last.emptySince
		}
	}
	// Those that are wanted back are spared only if all of them can be.
	spared := !d.Dropped && s.untouched(d.To, min(d.wanted, d.From))
	empty, allDropped := true, true
	for _, n := range d.nodes {
		state := s.nodes[n.ordinal]
		for _, r := range rows {
			if !r.is(n) {
				continue
			}
			if empty = false; spared && n.ordinal < d.wanted {
				continue
			}
			if err := d.release(ctx, conn, r, &state); err != nil {
				s.err = cmp.Or(s.err, fmt.Errorf("%s: %w", n.part.Pod(n.ordinal), err))
			} else if !state.dropped {
				s.draining = cmp.Or(s.draining, n.part.Pod(n.ordinal))
			}
		}
		s.nodes[n.ordinal], allDropped = state, allDropped && state.dropped
	}
	if s.emptySince = cmp.Or(s.emptySince, time.Now()); !empty {
		s.emptySince = time.Time{}
	}
	s.gone = empty && (allDropped && !d.Dropped || time.Since(s.emptySince) >= rowLag)
	return s
}

func (d departure) release(ctx context.Context, conn session, r row, state *nodeProgress) (err error) {
	drain := d.drain && !r.drained
	switch {
	case r.follower:
		err = fmt.Errorf("it is a follower: %w", sql.ErrRefused)
	case !r.backend:
		err = conn.DropObserver(ctx, r.Node)
	case !drain:
		err = conn.DropBackend(ctx, r.Node)
	case !r.draining && time.Since(state.decommissioned) >= resendAfter:
		if err = conn.Decommission(ctx, r.Node); err == nil {
			state.decommissioned = time.Now()
		}
	}
	turnedDown := errors.Is(err, sql.ErrRefused)
	state.touched = state.touched || r.draining || !turnedDown
	state.refused, state.dropped = turnedDown && !state.touched, err == nil && (!drain || state.dropped)
	return err
}

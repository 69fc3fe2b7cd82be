package load

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is a primary during one term. A member that is promoted again has a new timeline.
type Server struct {
	Address  string
	Timeline int64
}

func (s Server) String() string { return fmt.Sprintf("%s on timeline %d", s.Address, s.Timeline) }

// Commit is one acknowledged row. The server acknowledged it at some time between the two given.
type Commit struct {
	ID                 int64
	Writer             int
	Server             Server
	Sent, Acknowledged time.Time
}

// Result holds the commits of a load up to End, in the order of their acknowledgement.
type Result struct {
	Commits []Commit
	End     time.Time
}

// Since leaves out the commits that were acknowledged before a time.
func (r Result) Since(t time.Time) Result {
	first, _ := slices.BinarySearchFunc(r.Commits, t, func(c Commit, t time.Time) int { return c.Acknowledged.Compare(t) })
	return Result{Commits: r.Commits[first:], End: r.End}
}

// Gap is a time in which one writer had no commit acknowledged.
type Gap struct{ From, To time.Time }

// Length returns how long it lasted.
func (g Gap) Length() time.Duration { return g.To.Sub(g.From) }

// LongestGap returns the longest between two commits of one writer, or from its last to the end.
func (r Result) LongestGap() (longest Gap) {
	consider := func(g Gap) {
		if g.Length() > longest.Length() {
			longest = g
		}
	}
	last := map[int]time.Time{}
	for _, c := range r.Commits {
		if previous, ok := last[c.Writer]; ok {
			consider(Gap{previous, c.Acknowledged})
		}
		last[c.Writer] = c.Acknowledged
	}
	for _, previous := range last {
		consider(Gap{previous, r.End})
	}
	return longest
}

// Lost returns the ids of the commits that a server lacks. A standby may only be behind.
func (r Result) Lost(ctx context.Context, uri string) ([]int64, error) {
	if len(r.Commits) == 0 {
		return nil, nil
	}
	ids := make([]int64, len(r.Commits))
	for i, c := range r.Commits {
		ids[i] = c.ID
	}
	conn, err := pgx.Connect(ctx, uri)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, "SELECT id FROM load WHERE id BETWEEN $1 AND $2 ORDER BY id", slices.Min(ids), slices.Max(ids))
	held, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(ids, func(id int64) bool {
		_, found := slices.BinarySearch(held, id)
		return found
	}), nil
}

// Overlap returns an error if a primary acknowledged a commit after its successor's first. An answer may
// reach the client late, so only a commit that was sent after the other was acknowledged proves that.
func (r Result) Overlap() error {
	type term struct{ firstAcknowledged, lastSent time.Time }
	terms := map[Server]*term{}
	for _, c := range r.Commits {
		if t := terms[c.Server]; t == nil {
			terms[c.Server] = &term{firstAcknowledged: c.Acknowledged, lastSent: c.Sent}
		} else if c.Sent.After(t.lastSent) {
			t.lastSent = c.Sent
		}
	}
	for old, a := range terms {
		for successor, b := range terms {
			// On one timeline, a new pod may follow an old one. It must not run beside it.
			follows := successor.Timeline > old.Timeline ||
				successor.Timeline == old.Timeline && successor != old && b.lastSent.After(a.firstAcknowledged)
			// An openGauss that has started cleanly tells no term, so only time can place it.
			follows = follows && (old.Timeline != 0 || a.firstAcknowledged.Before(b.firstAcknowledged))
			if follows && a.lastSent.After(b.firstAcknowledged) {
				return fmt.Errorf("%s acknowledged a commit that was sent %s after %s had acknowledged its first, at %s",
					old, a.lastSent.Sub(b.firstAcknowledged), successor, b.firstAcknowledged.Format(time.StampMilli))
			}
		}
	}
	return nil
}

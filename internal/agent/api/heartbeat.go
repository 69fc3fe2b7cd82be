package api

import (
	"slices"
	"time"
)

// Call is a standby's request for a heartbeat. It tells the primary that this standby hears it.
type Call struct {
	Member string `json:"member"`
	Epoch  int64  `json:"epoch"`
	// Within is how long the primary may hold its answer. While the time-out is being changed, only the
	// standby knows how long it will wait.
	Within time.Duration `json:"within"`
	// Patient has the primary hold it for all that time. Otherwise it answers as soon as it can be followed.
	Patient bool `json:"patient,omitempty"`
}

// Heartbeat shows that the server of an epoch's primary has just answered a query.
type Heartbeat struct {
	// Promoted is false while the server still replays. The other fields are empty until then.
	Promoted bool `json:"promoted"`
	// History holds, for each earlier epoch that the primary's log passes through, how far a member may
	// have come in it.
	History []Position `json:"history,omitempty"`
	// End is the end of the primary's log.
	End LSN `json:"end,omitempty"`
	// Needs says from where each member needs the log, should another become its primary.
	Needs []Need `json:"needs,omitempty"`
}

// Need is the oldest log that a member needs.
type Need struct {
	Member string `json:"member"`
	From   LSN    `json:"from"`
}

// Continues reports whether a member at that position holds nothing that the primary lacks.
func (h Heartbeat) Continues(p Position) bool {
	return slices.ContainsFunc(h.History, func(end Position) bool { return p.Epoch == end.Epoch && p.LSN <= end.LSN })
}

package postmaster

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/dbwright/dbwright/internal/agent/engine"
)

const (
	cannotConnectNow = "57P03"
	// muteAfter is how long a consistent standby may refuse sessions before it is taken to wait for more log.
	muteAfter = 10 * time.Second
)

// ErrWrongRole means that a server was promoted, or started, other than by the agent.
var ErrWrongRole = errors.New("the server is not in the role that it was given")

// Journal keeps what a server's log says about its failure.
type Journal struct {
	mu       sync.Mutex
	fatal    string
	detailed bool // The previous line was the fatal one, so a DETAIL line belongs to it.
	// consistent is when recovery reached a consistent state.
	consistent time.Time
}

// Note takes the next line. Its text begins with its level, and is empty if the line is a session's.
func (j *Journal) Note(level, text string, fatal bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if strings.HasPrefix(text, "LOG:  consistent recovery state reached") {
		j.consistent = time.Now()
	}
	fatal = fatal && !strings.HasPrefix(j.fatal, "PANIC:") // All that follows a panic is its effect.
	switch {
	case fatal:
		j.fatal = text
	case level == "DETAIL" && j.detailed:
		j.fatal += " " + text
	}
	// The detail of a killed backend is its query, which is not ours to publish.
	j.detailed = fatal && level != "LOG"
}

// Complaint returns the last fatal line.
func (j *Journal) Complaint() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(strings.Fields(j.fatal), " ")
}

// Forget drops a complaint that events have overtaken.
func (j *Journal) Forget() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.fatal = ""
}

// Diagnose adds to a state what can be told of why the server gave no answer.
func (j *Journal) Diagnose(state *engine.State, unanswered error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case errors.Is(unanswered, ErrWrongRole):
		state.Complaint = unanswered.Error()
	case refusedWith(unanswered, cannotConnectNow) && !j.consistent.IsZero() && time.Since(j.consistent) > muteAfter:
		state.Mute, state.Complaint = true, "the server accepts no session until it has replayed more log, as after a transaction with over 64 subtransactions"
	}
}

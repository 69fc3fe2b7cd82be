package postmaster

import (
	"errors"
	"strings"
	"sync"
)

// ErrWrongRole means that a server was promoted, or started, other than by the agent.
var ErrWrongRole = errors.New("the server is not in the role that it was given")

// ErrShortLog means that a standby cannot start without more log than it has.
var ErrShortLog = errors.New("its log ends before its data is consistent")

// Journal keeps what a server's log says about its failure.
type Journal struct {
	mu       sync.Mutex
	fatal    string
	detailed bool // The previous line was the fatal one, so a DETAIL line belongs to it.
}

// Note takes the next line. Its text begins with its level, and is empty if the line is a session's.
func (j *Journal) Note(level, text string, fatal bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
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

// Explain returns why a server gave no answer, as far as that can be told.
func (j *Journal) Explain(unanswered error) string {
	if errors.Is(unanswered, ErrWrongRole) {
		return unanswered.Error()
	}
	return j.Complaint()
}

// NotReady reports whether a session was refused by a server that is starting or stopping.
func NotReady(err error) bool { return refusedWith(err, "57P03") }

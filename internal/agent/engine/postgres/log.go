package postgres

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// logPrefix ends at %q for the server's own processes, which sets their lines apart from sessions'. It
// holds no user or database name: the server logs those unescaped, so a client could forge a line.
const logPrefix = "%m [%p] %q[client %h] "

var (
	// ownLine matches the lines of the server's own processes. A session's fatal error ends only that session.
	ownLine = regexp.MustCompile(`^\d{4}-\S+ \S+ \S+ \[\d+\] (([A-Z]+):  .*)`)
	// panicLine matches the one error of a session that brings the whole server down.
	panicLine = regexp.MustCompile(`^\d{4}-\S+ \S+ \S+ \[\d+\] \[client \S*\] (PANIC:  .*)`)
	// toolLine matches an error of initdb, pg_basebackup or pg_rewind, or of a server that has no log yet.
	toolLine = regexp.MustCompile(`^(\w+: error:|postgres:) `)

	walRemoved = regexp.MustCompile(`^FATAL:  could not receive data from WAL stream: ERROR:  requested WAL segment \w+ has already been removed$`)
	// deadEnd is for a standby that has begun a timeline from which the primary's does not descend.
	deadEnd   = regexp.MustCompile(`^LOG:  new timeline \d+ (is not a child of|forked off current) database system timeline`)
	processID = regexp.MustCompile(` \(?PID \d+\)?|(xlogtemp)\.\d+`)
)

// serverLog keeps what a program's output says about its failure.
type serverLog struct {
	mu       sync.Mutex
	fatal    string
	detailed bool // The previous line was the fatal one, so a DETAIL line belongs to it.
	stranded bool
	// consistent is when recovery reached a consistent state.
	consistent time.Time
}

func (l *serverLog) Add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var text, level string
	if match := ownLine.FindStringSubmatch(line); match != nil {
		text, level = match[1], match[2]
	} else if match := panicLine.FindStringSubmatch(line); match != nil {
		text, level = match[1], "PANIC"
	} else if toolLine.MatchString(line) && l.fatal == "" { // A tool's first error causes its later ones.
		text, level = line, "FATAL"
	}
	fatal := level == "FATAL" || level == "PANIC" || level == "LOG" && strings.Contains(text, ") was terminated by signal")
	l.stranded = l.stranded || deadEnd.MatchString(text)
	if strings.HasPrefix(text, "LOG:  consistent recovery state reached") {
		l.consistent = time.Now()
	}
	fatal = fatal && !strings.HasPrefix(l.fatal, "PANIC:") // All that follows a panic is its effect.
	switch {
	case fatal:
		l.fatal = text
		l.stranded = l.stranded || walRemoved.MatchString(text)
	case level == "DETAIL" && l.detailed:
		l.fatal += " " + text
	}
	// The detail of a killed backend is its query, which is not ours to publish.
	l.detailed = fatal && level != "LOG"
}

// summary returns the last fatal line, and whether this standby cannot follow the primary.
func (l *serverLog) summary() (fatal string, stranded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(strings.Fields(processID.ReplaceAllString(l.fatal, "$1")), " "), l.stranded
}

// consistentFor reports whether the data has been consistent for that long.
func (l *serverLog) consistentFor(d time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.consistent.IsZero() && time.Since(l.consistent) > d
}

// forget drops complaints that events have overtaken.
func (l *serverLog) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fatal, l.stranded = "", false
}

func (l *serverLog) Complaint() string {
	fatal, _ := l.summary()
	return fatal
}

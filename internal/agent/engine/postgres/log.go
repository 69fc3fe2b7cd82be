package postgres

import (
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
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

// serverLog reads the output of the server or of one of its tools.
type serverLog struct {
	postmaster.Journal
	// stranded means that this standby cannot follow the primary.
	stranded atomic.Bool
	// outgrown means that the primary has raised a limit above this standby's.
	outgrown atomic.Bool
	// locationMade means that replay has failed for lack of a folder which now exists.
	locationMade atomic.Bool
	// consistent is when recovery reached a consistent state.
	consistent atomic.Pointer[time.Time]
}

func (l *serverLog) Add(line string) {
	var text, level string
	if match := ownLine.FindStringSubmatch(line); match != nil {
		text, level = match[1], match[2]
	} else if match := panicLine.FindStringSubmatch(line); match != nil {
		text, level = match[1], "PANIC"
	} else if toolLine.MatchString(line) && l.Complaint() == "" { // A tool's first error causes its later ones.
		text, level = line, "FATAL"
	}
	if deadEnd.MatchString(text) || walRemoved.MatchString(text) {
		l.stranded.Store(true)
	}
	if text == "WARNING:  hot standby is not possible because of insufficient parameter settings" {
		l.outgrown.Store(true)
	}
	if strings.HasPrefix(text, "LOG:  consistent recovery state reached") {
		l.consistent.Store(new(time.Now()))
	}
	if provideLocation(text) {
		l.locationMade.Store(true)
	}
	fatal := level == "FATAL" || level == "PANIC" || level == "LOG" && strings.Contains(text, ") was terminated by signal")
	l.Note(level, processID.ReplaceAllString(text, "$1"), fatal)
}

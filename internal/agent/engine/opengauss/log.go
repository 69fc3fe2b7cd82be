package opengauss

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// logPrefix ends at %q for the server's own threads, which sets their lines apart from sessions'.
const logPrefix = "%m [%p] %q[client %h] "

var (
	// serverLine matches a line with or without the prefix, which is missing until the settings are read.
	// The server adds a query id and a module after it.
	serverLine = regexp.MustCompile(`^(?:\d{4}-\S+ \S+ \S+ \[\d+\] (\[client \S*\] )?)? *(?:\d+ )?(?:\[\w+\] )?([A-Z]+): +(.*)`)
	// toolLine matches a line of gs_ctl, which gives no severity.
	toolLine = regexp.MustCompile(`^\[[^]]*\]\[\d+\]\[[^]]*\]\[gs_\w+\]: *(.*)`)

	nowhere  = regexp.MustCompile(`^wal receiver try to connect to host=\S+ port=` + strconv.Itoa(closedPort) + ` `)
	trouble  = regexp.MustCompile(`(?i)fail|could not|can ?not|error|fatal|invalid|no space`)
	threadID = regexp.MustCompile(` \(ThreadId \d+\)`)
)

// serverLog reads the server's output.
type serverLog struct {
	postmaster.Journal
	detached atomic.Bool
	// cause is the last refusal of a setting, which the error that follows it does not repeat.
	cause string
}

func (l *serverLog) Add(line string) {
	if strings.HasPrefix(line, "gaussdb: ") {
		l.Note("FATAL", line, true)
	}
	match := serverLine.FindStringSubmatch(line)
	if match == nil || line[0] == '\t' || match[1] != "" && match[2] != "PANIC" { // A session's error ends only that session.
		l.Note("", "", false)
		return
	}
	level, message := match[2], threadID.ReplaceAllString(match[3], "")
	switch {
	case nowhere.MatchString(message):
		l.detached.Store(true)
	case level == "LOG" && (strings.Contains(message, "configuration parameter") || strings.Contains(message, "for parameter")):
		l.cause = message
	case strings.HasPrefix(message, "configuration file") && l.cause != "":
		message += ": " + l.cause
	}
	// An error ends a thread of the server's own, and a crash of one ends the server.
	crash := level == "LOG" && strings.Contains(message, " exited with exit code ")
	l.Note(level, level+":  "+message, level == "ERROR" || level == "FATAL" || level == "PANIC" || crash && l.Complaint() == "")
}

// dialledNowhere reports whether a receiver has been started on the link that leads nowhere, since forgetDial.
func (l *serverLog) dialledNowhere() bool { return l.detached.Load() }

func (l *serverLog) forgetDial() { l.detached.Store(false) }

// toolLog keeps the first sign of trouble in a tool's output, since its last line says only that it failed.
type toolLog struct {
	tool      string
	mu        sync.Mutex
	complaint string
}

func (l *toolLog) Add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	text, own := strings.CutPrefix(line, l.tool+": ")
	if match := toolLine.FindStringSubmatch(line); match != nil {
		// Every build begins by failing to stop a server, as none runs.
		text, own = match[1], trouble.MatchString(match[1]) && !strings.Contains(match[1], "stop failed")
	} else if match := serverLine.FindStringSubmatch(line); match != nil {
		text, own = match[2]+": "+match[3], match[2] == "FATAL" || match[2] == "PANIC"
	}
	if own && l.complaint == "" {
		l.complaint = l.tool + ": " + strings.Join(strings.Fields(text), " ")
	}
}

func (l *toolLog) Complaint() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.complaint
}

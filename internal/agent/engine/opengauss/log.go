package opengauss

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// logPrefix gives a session's address, or ownHost for the server's own threads. %q does not tell them apart.
const (
	logPrefix = "%m [%p] [client %h] "
	ownHost   = "localhost"
)

var (
	// serverLine matches a line with or without the prefix, which is missing until the settings are read.
	// The server adds a query id and a module after it.
	serverLine = regexp.MustCompile(`^(?:\d{4}-[^[]*\[\d+\] \[client (\S*)\] )? *(?:\d+ )?(?:\[\w+\] )?([A-Z]+): +(.*)`)
	// toolLine matches a line of gs_ctl, which gives no severity.
	toolLine = regexp.MustCompile(`^\[[^]]*\]\[\d+\]\[[^]]*\]\[gs_\w+\]: *(.*)`)

	trouble = regexp.MustCompile(`(?i)fail|could not|can ?not|error|fatal|invalid|no space`)
	// refusedReceiver finds the reason behind the connection's settings.
	refusedReceiver = regexp.MustCompile(`^walreceiver could not connect .*? : (?:\(connect to V\d server\) )?(.*)`)
	threadID        = regexp.MustCompile(` \(ThreadId \d+\)`)
)

// serverLog reads the server's output, for the words with which it fails.
type serverLog struct {
	postmaster.Journal
	// atTarget is set when a recovery stops at its target. No function or file of the server tells that.
	atTarget atomic.Bool
	// calls counts the receivers that have reached no primary. Replay starts one only at the end of its log.
	calls atomic.Int32
	// cause is the last refusal of a setting or of a receiver, which the error that follows it does not repeat.
	cause string
}

func (l *serverLog) Add(line string) {
	if strings.HasPrefix(line, "gaussdb: ") {
		l.Note("FATAL", line, true)
	}
	match := serverLine.FindStringSubmatch(line)
	// A session's error ends only that session.
	if match == nil || line[0] == '\t' || cmp.Or(match[1], ownHost) != ownHost && match[2] != "PANIC" {
		l.Note("", "", false)
		return
	}
	level, message := match[2], threadID.ReplaceAllString(match[3], "")
	switch {
	case level == "LOG" && strings.HasPrefix(message, "recovery stopping before "):
		l.atTarget.Store(true)
	case level == "LOG" && (strings.Contains(message, "configuration parameter") || strings.Contains(message, "for parameter")):
		l.cause = message
	case level == "WARNING" && refusedReceiver.MatchString(message):
		l.cause = refusedReceiver.FindStringSubmatch(message)[1]
		l.calls.Add(1)
	case level == "FATAL" && l.cause != "" && (strings.HasPrefix(message, "configuration file") || strings.HasPrefix(message, "walreceiver could not")):
		message, l.cause = message+": "+l.cause, ""
	}
	// An error ends a thread of the server's own, and a crash of one ends the server.
	crash := level == "LOG" && strings.Contains(message, " exited with exit code ")
	l.Note(level, level+":  "+message, level == "ERROR" || level == "FATAL" || level == "PANIC" || crash && l.Complaint() == "")
}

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

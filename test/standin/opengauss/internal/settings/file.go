package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Entry is one line of a configuration file, or one option.
type Entry struct {
	Name, Value string
	File        string
	Line        int
}

// These follow the tokens of guc-file.l.
const (
	identifier = `[A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*`
	quoted     = `'(?:[^'\\]|\\.|'')*'`
	bare       = `[A-Za-z_][\w\-.:/]*|[-+]?(?:\d+|0x[0-9a-fA-F]+|\d*\.\d*(?:[Ee][-+]?\d+)?)[A-Za-z]*`
)

var (
	blankLine = regexp.MustCompile(`^\s*(#.*)?$`)
	entryLine = regexp.MustCompile(`^\s*(` + identifier + `(?:\.` + identifier + `)?)(?:\s*=\s*|\s+)(` + quoted + `|` + bare + `)\s*(?:#.*)?$`)
	unescaper = strings.NewReplacer(`''`, `'`, `\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\b`, "\b", `\f`, "\f", `\`, ``)
)

// ParseLine returns the entry on a line, if it holds one.
func ParseLine(line string) (entry Entry, ok bool) {
	parts := entryLine.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
	if parts == nil {
		return Entry{}, false
	}
	value := parts[2]
	if value[0] == '\'' {
		value = unescaper.Replace(value[1 : len(value)-1])
	}
	return Entry{Name: strings.ToLower(parts[1]), Value: value}, true
}

// ReadFile returns the entries of a file and of those that it includes, in order.
func ReadFile(path string) ([]Entry, error) { return readFile(path, 0) }

func readFile(path string, depth int) (entries []Entry, err error) {
	if depth > 10 {
		return nil, fmt.Errorf("could not open configuration file %q: maximum nesting depth exceeded", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("could not open configuration file %q: %w", path, errors.Unwrap(err))
	}
	for i, line := range strings.Split(string(text), "\n") {
		entry, ok := ParseLine(line)
		switch {
		case blankLine.MatchString(line):
		case !ok:
			return nil, fmt.Errorf("syntax error in file %q line %d, near token %q", path, i+1, strings.TrimSpace(line))
		case entry.Name == "include" || entry.Name == "include_if_exists":
			included, err := readFile(Resolve(filepath.Dir(path), entry.Value), depth+1)
			if err != nil && (entry.Name == "include" || !errors.Is(err, fs.ErrNotExist)) {
				return nil, err
			}
			entries = append(entries, included...)
		default:
			entry.File, entry.Line = path, i+1
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// Resolve returns a path that may be relative to dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// ownSettings are those that a standby keeps when its primary sends it a file (g_reserve_param).
var ownSettings = strings.Fields(`application_name archive_command archive_dest audit_directory available_zone
	listen_addresses local_bind_address log_directory port recovery_min_apply_delay repl_auth_mode repl_uuid
	ssl ssl_ca_file ssl_cert_file ssl_cert_notify_time ssl_ciphers ssl_crl_file ssl_key_file
	ssl_renegotiation_limit sync_config_strategy synchronous_standby_names`)

// Overwrite returns what becomes of a standby's postgresql.conf when it gets the primary's.
func Overwrite(standby, primary string) string {
	var merged strings.Builder
	take := func(text string, own bool) {
		for line := range strings.Lines(text) {
			entry, _ := ParseLine(line)
			if own == (slices.Contains(ownSettings, entry.Name) || strings.HasPrefix(entry.Name, "replconninfo")) {
				merged.WriteString(strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	take(primary, false)
	take(standby, true)
	return merged.String()
}

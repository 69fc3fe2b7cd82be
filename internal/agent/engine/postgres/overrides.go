package postgres

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/durable"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
)

// overridesFile is what ALTER SYSTEM writes. It outranks our own configuration.
const overridesFile = "postgresql.auto.conf"

// owned returns the settings that ALTER SYSTEM may not change: the required ones, the limits, whose order
// among the members matters, and those of the spec.
func (e Engine) owned(config engine.Config) []string {
	names := slices.AppendSeq(limits.Names(), maps.Keys(config.Parameters.Settings))
	for _, setting := range e.required(config) {
		names = append(names, setting.Name())
	}
	return names
}

// undoOverrides has a running server reset the owned settings, which unlike an edit cannot undo
// another ALTER SYSTEM. It reports whether the file is as it was last left. After any change the server
// reloads, since an override may be in force although the file no longer shows it.
func (s *server) undoOverrides(ctx context.Context) (unchanged bool) {
	altered := lastAltered(s.dir)
	if !altered.Equal(s.altered) {
		_ = dropGarbage(s.dir) // The server would take no setting at all, nor any ALTER SYSTEM.
	}
	names, _, err := findOverrides(s.dir, s.owned)
	if err == nil && len(names) == 0 && altered.Equal(s.altered) {
		return true
	}
	if s.role == api.Primary {
		s.gated.Store(false)
	}
	if conn, err := s.Session(ctx); err == nil {
		for _, name := range names {
			_, _ = conn.Exec(ctx, "ALTER SYSTEM RESET "+pgx.Identifier{name}.Sanitize()) // The next look tries again.
		}
	}
	s.altered = altered
	s.Reload()
	return false
}

func lastAltered(dir string) time.Time {
	info, err := os.Stat(filepath.Join(dir, overridesFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// dropOverrides takes the owned settings out of a stopped server's file.
func dropOverrides(dir string, owned []string) error {
	if err := dropGarbage(dir); err != nil {
		return err
	}
	names, rest, err := findOverrides(dir, owned)
	if len(names) == 0 {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, overridesFile), rest)
}

// wellFormed matches a line that the server can parse: a setting, a comment, both or neither.
var wellFormed = regexp.MustCompile(`^\s*(?:[\w.$[:^ascii:]]+\s*=?\s*(?:'(?:[^'\\]|\\.|'')*'|[\w.:/+[:^ascii:]-]+)\s*)?(?:#.*)?\s*$`)

// dropGarbage takes out of the file the lines that damage has left there.
func dropGarbage(dir string) error {
	path := filepath.Join(dir, overridesFile)
	text, _ := os.ReadFile(path) // findOverrides tells of that failure.
	var sound []byte
	for line := range bytes.Lines(text) {
		if wellFormed.Match(line) {
			sound = append(sound, line...)
		}
	}
	if len(sound) == len(text) {
		return nil
	}
	slog.Warn("Dropping lines that the server cannot parse", "file", path)
	return durable.WriteFile(path, sound)
}

// findOverrides returns the owned settings that the file holds, and its other lines.
func findOverrides(dir string, owned []string) (names []string, rest []byte, _ error) {
	text, err := os.ReadFile(filepath.Join(dir, overridesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for line := range bytes.Lines(text) {
		name := conf.NameIn(string(line))
		if slices.Contains(owned, name) {
			slog.Warn("Reverting ALTER SYSTEM for a setting that dbwright manages", "setting", name)
			names = append(names, name)
		} else {
			rest = append(rest, line...)
		}
	}
	return names, rest, err
}

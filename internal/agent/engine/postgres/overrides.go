package postgres

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/durable"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// overridesFile is what ALTER SYSTEM writes. It outranks our own configuration.
const overridesFile = "postgresql.auto.conf"

var settingName = regexp.MustCompile(`^[\w.]+`)

// undoOverrides reports whether the file is as it was last left. After any change it has the server reload,
// since an override may be in force although the file no longer shows it.
func (s *server) undoOverrides() (unchanged bool) {
	altered := lastAltered(s.dir)
	if altered.Equal(s.altered) {
		return true
	}
	if s.role == api.Primary {
		s.gated.Store(false)
	}
	if err := s.engine.dropOverrides(s.dir); err == nil {
		s.altered = altered
	}
	s.process.Signal(syscall.SIGHUP)
	return false
}

func lastAltered(dir string) time.Time {
	info, err := os.Stat(filepath.Join(dir, overridesFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// dropOverrides takes the required settings out of the file.
func (e Engine) dropOverrides(dir string) error {
	path := filepath.Join(dir, overridesFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var kept []byte
	required := e.required(engine.Config{})
	for line := range bytes.Lines(text) {
		name := string(settingName.Find(bytes.TrimSpace(line)))
		if slices.ContainsFunc(required, func(s setting) bool { return strings.EqualFold(s.name, name) }) {
			slog.Warn("Reverting ALTER SYSTEM for a setting that dbwright depends on", "setting", name)
		} else {
			kept = append(kept, line...)
		}
	}
	if err != nil || len(kept) == len(text) {
		return err
	}
	return durable.WriteFile(path, kept)
}

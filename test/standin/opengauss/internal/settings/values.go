package settings

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"
)

// Values are the settings in force in a server.
type Values struct {
	Table
	// File and Flags hold what was set in either way. Flags win.
	File, Flags map[string]string
}

// Load reads a file at start, or again. It returns its complaints and, if the file cannot be parsed or
// names an unknown setting, changes nothing. Otherwise it takes each value that it can.
func (v *Values) Load(path string) (applied bool, complaints []error) {
	entries, err := ReadFile(path)
	if err != nil {
		return false, []error{err}
	}
	for _, entry := range entries {
		if _, err := v.Find(entry.Name); err != nil {
			complaints = append(complaints, fmt.Errorf("%w in file %q line %d", err, entry.File, entry.Line))
		}
	}
	if complaints != nil {
		return false, complaints
	}
	next := map[string]string{}
	for _, entry := range entries {
		value, err := v.check(entry)
		if err != nil {
			complaints = append(complaints, err)
			if _, earlier := next[entry.Name]; earlier {
				continue
			}
			value = v.Get(entry.Name)
		}
		next[entry.Name] = value
	}
	for name, value := range v.File {
		if _, kept := next[name]; !kept && v.Table[name].Context == "postmaster" {
			next[name], complaints = value, append(complaints, needsRestart(name))
		}
	}
	delete(next, "client_encoding")
	v.File = next
	return true, complaints
}

func (v *Values) check(entry Entry) (string, error) {
	setting, _ := v.Find(entry.Name)
	value, err := setting.Parse(entry.Value)
	_, flagged := v.Flags[entry.Name]
	switch {
	case setting.Context == "internal":
		return "", fmt.Errorf("parameter %q cannot be changed", entry.Name)
	case err == nil && setting.Context == "postmaster" && v.File != nil && !flagged && value != v.Get(entry.Name):
		return "", needsRestart(entry.Name)
	}
	return value, err
}

func needsRestart(name string) error {
	return fmt.Errorf("parameter %q cannot be changed without restarting the server", name)
}

// SetFlag takes a value from the command line.
func (v *Values) SetFlag(name, text string) error {
	setting, err := v.Find(name)
	if err != nil {
		return err
	}
	v.Flags[setting.Name], err = v.check(Entry{Name: setting.Name, Value: text})
	return err
}

// ForSession checks a value that a client sets, at the start of its session or later.
func (s Setting) ForSession(text string, admin, starting bool) (string, error) {
	switch {
	case s.Context == "internal":
		return "", fmt.Errorf("parameter %q cannot be changed", s.Name)
	case s.Context == "postmaster":
		return "", needsRestart(s.Name)
	case s.Context == "sighup":
		return "", fmt.Errorf("parameter %q cannot be changed now", s.Name)
	case s.Context == "backend" && !starting:
		return "", fmt.Errorf("parameter %q cannot be set after connection start", s.Name)
	case s.Context == "suset" && !admin:
		return "", fmt.Errorf("permission denied to set parameter %q", s.Name)
	}
	return s.Parse(text)
}

// With returns the values as a session sees them that has set some of its own.
func (v *Values) With(own map[string]string) *Values {
	flags := maps.Clone(v.Flags)
	maps.Copy(flags, own)
	return &Values{Table: v.Table, File: v.File, Flags: flags}
}

// Lookup returns a value, unless it belongs to a placeholder that nobody has set.
func (v *Values) Lookup(name string) (value string, found bool) {
	if value, found = v.Flags[name]; found {
		return value, true
	}
	if value, found = v.File[name]; found {
		return value, true
	}
	setting, found := v.Table[name]
	return setting.Default, found
}

// Get returns a value as text.
func (v *Values) Get(name string) string {
	value, _ := v.Lookup(name)
	return value
}

// On returns a Boolean value.
func (v *Values) On(name string) bool { return v.Get(name) == "on" }

// Int returns a number in the setting's own unit, or 0 if the release lacks the setting.
func (v *Values) Int(name string) int {
	number, _ := strconv.Atoi(v.Get(name))
	return number
}

// Duration returns a length of time.
func (v *Values) Duration(name string) time.Duration {
	setting := v.Table[name]
	_, milliseconds := setting.units(setting.Unit)
	number, _ := strconv.ParseFloat(v.Get(name), 64)
	return time.Duration(number * milliseconds * float64(time.Millisecond))
}

// Conflict returns the first reason why settings do not go together (CheckGUCConflicts in postmaster.cpp).
func (v *Values) Conflict(hasRole bool) error {
	level, senders := v.Get("wal_level"), v.Int("max_wal_senders")
	switch {
	case v.Int("sysadmin_reserved_connections") >= v.Int("max_connections"):
		return errors.New("sysadmin_reserved_connections must be less than max_connections")
	case senders >= v.Int("max_connections"):
		return errors.New("max_wal_senders must be less than max_connections")
	case v.On("archive_mode") && level == "minimal":
		return errors.New(`WAL archival (archive_mode=on) requires wal_level "archive", "hot_standby" or "logical"`)
	case senders > 0 && level == "minimal":
		return errors.New(`WAL streaming (max_wal_senders > 0) requires wal_level "archive", "hot_standby" or "logical"`)
	case v.On("hot_standby") && (level == "minimal" || level == "archive"):
		return errors.New(`hot standby is not possible because wal_level was not set to "hot_standby"`)
	case hasRole && senders < 1:
		return errors.New(`when starting as dual mode, we must ensure wal_level was not "minimal" and max_wal_senders was set at least 1`)
	case v.Int("password_min_length") > v.Int("password_max_length"):
		return errors.New("password_min_length should be no more than password_max_length")
	}
	return nil
}

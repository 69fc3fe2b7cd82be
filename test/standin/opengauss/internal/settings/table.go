// Package settings knows openGauss's settings, and reads its configuration files.
package settings

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed table.txt
var tableText string

// Setting is the declaration of one setting.
type Setting struct {
	Name string
	// Context says when it may change: internal, postmaster, sighup, backend, suset or userset.
	Context string
	// Type is bool, integer, real, enum or string.
	Type, Default, Unit string

	least, most float64
	choices     []string // each is a value and its other spellings, joined by "="
}

// Table holds the settings of a release by name.
type Table map[string]Setting

// TableOf returns the settings of a major release.
func TableOf(major string) Table {
	table := Table{}
	for line := range strings.Lines(tableText) {
		f := strings.SplitN(strings.TrimSpace(line), " ", 5)
		if f[0] == "#" || !strings.Contains(f[0], major) {
			continue
		}
		s := Setting{Name: f[1], Context: f[2], Type: f[3], Default: strings.Trim(f[4], "'")}
		switch s.Type {
		case "enum":
			first, choices, _ := strings.Cut(s.Default, "' '")
			s.Default, s.choices = first, strings.Split(choices, "|")
		case "integer", "real":
			_, _ = fmt.Sscan(f[4], &s.Default, &s.least, &s.most, &s.Unit) // The unit is optional.
		}
		table[s.Name] = s
	}
	return table
}

// Find returns a setting. A name with a dot that none has is a placeholder for any text.
func (t Table) Find(name string) (Setting, error) {
	if s, found := t[strings.ToLower(name)]; found {
		return s, nil
	}
	if strings.Contains(name, ".") {
		return Setting{Name: strings.ToLower(name), Context: "userset", Type: "string"}, nil
	}
	return Setting{}, fmt.Errorf("unrecognized configuration parameter %q", name)
}

// Parse checks a value, and returns it as pg_settings would show it.
func (s Setting) Parse(text string) (string, error) {
	invalid := errors.New(`invalid value for parameter "` + s.Name + `": "` + text + `"`)
	switch s.Type {
	case "bool":
		value, ok := ParseBool(text)
		if !ok {
			return "", fmt.Errorf("parameter %q requires a Boolean value", s.Name)
		}
		return map[bool]string{true: "on", false: "off"}[value], nil
	case "enum":
		for _, choice := range s.choices {
			spellings := strings.Split(choice, "=")
			if slices.ContainsFunc(spellings, func(s string) bool { return strings.EqualFold(s, text) }) {
				return spellings[0], nil
			}
		}
		return "", invalid
	case "integer", "real":
		number, ok := s.parseNumber(text)
		if !ok {
			return "", invalid
		}
		if number < s.least || number > s.most {
			return "", fmt.Errorf("%s is outside the valid range for parameter %q (%s .. %s)",
				decimal(number), s.Name, decimal(s.least), decimal(s.most))
		}
		return decimal(number), nil
	}
	if err := checkString(s.Name, text); err != nil {
		return "", fmt.Errorf("%w: %w", invalid, err)
	}
	return text, nil
}

func checkString(name, text string) (err error) {
	switch {
	case name == "synchronous_standby_names":
		_, err = ParseQuorum(text)
	case strings.HasPrefix(name, "replconninfo") && strings.TrimSpace(text) != "":
		_, err = ParsePeer(text)
	case name == "repl_uuid" && !uuid.MatchString(text):
		err = errors.New("it may hold up to 63 letters and digits")
	}
	return err
}

// ParseBool takes on, off, 1, 0, and any start of true, false, yes and no.
func ParseBool(text string) (value, ok bool) {
	text = strings.ToLower(text)
	starts := func(word string) bool { return text != "" && strings.HasPrefix(word, text) }
	value = starts("true") || starts("yes") || text == "on" || text == "1"
	return value, value || starts("false") || starts("no") || text == "of" || text == "off" || text == "0"
}

type unit struct {
	name string
	size float64
}

var (
	uuid     = regexp.MustCompile(`^[A-Za-z0-9]{0,63}$`)
	quantity = regexp.MustCompile(`^\s*(.*?)\s*(kB|MB|GB|ms|s|min|h|d)?\s*$`)

	memoryUnits = []unit{{"GB", 1 << 20}, {"MB", 1 << 10}, {"kB", 1}, {"8kB", 8}}
	timeUnits   = []unit{{"d", 86400e3}, {"h", 3600e3}, {"min", 60e3}, {"s", 1e3}, {"ms", 1}}
)

// units returns the units that the setting takes, and the size of the one that has the name, or 0.
func (s Setting) units(name string) (units []unit, size float64) {
	if units = timeUnits; strings.HasSuffix(s.Unit, "B") {
		units = memoryUnits
	}
	if i := slices.IndexFunc(units, func(u unit) bool { return u.name == name }); i >= 0 && s.Unit != "" {
		size = units[i].size
	}
	return units, size
}

func (s Setting) parseNumber(text string) (float64, bool) {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	if s.Type == "integer" {
		var whole int64
		whole, err = strconv.ParseInt(parts[1], 0, 64)
		number = float64(whole)
	}
	if parts[2] == "" || err != nil {
		return number, err == nil
	}
	_, given := s.units(parts[2])
	_, base := s.units(s.Unit)
	if given == 0 {
		return 0, false
	}
	if number *= given / base; s.Type == "integer" {
		number = float64(int64(number))
	}
	return number, true
}

// Show returns a parsed value as SHOW does, in the largest unit that divides it.
func (s Setting) Show(value string) string {
	units, base := s.units(s.Unit)
	if number, err := strconv.ParseInt(value, 10, 64); err == nil && number > 0 && base > 0 {
		for _, u := range units {
			if total := number * int64(base); total%int64(u.size) == 0 {
				return strconv.FormatInt(total/int64(u.size), 10) + u.name
			}
		}
	}
	return value
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

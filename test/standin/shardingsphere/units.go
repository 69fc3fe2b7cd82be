package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type unit struct {
	Dialect, Host, Port, Database string
	URL, User, Password           string
}

const unitForm = ident + ` \(URL="(jdbc:(mysql|postgresql|opengauss)://([\w.-]+):(\d+)/([\w.-]+)(?:\?[^"]*)?)", USER="([^"]*)", ` +
	`PASSWORD="((?:[^"\\]|\\.)*)"(?:, PROPERTIES\("\w+"="\d+"(?:, "\w+"="\d+")*\))?\)`

var unitPattern = regexp.MustCompile(`(?i)` + spaced(unitForm))

var unitStatements = []statement{
	{form(spaced(`(REGISTER|ALTER) STORAGE UNIT (` + unitForm + `(?:, ` + unitForm + `)*)(, CHECK_PRIVILEGES=NONE)?`)), nil, changing(defineUnits)},
	{form(`UNREGISTER STORAGE UNIT ` + ident + `(?: IGNORE SINGLE TABLES)?`), nil, changing(unregisterUnit)},
	{form(`SHOW STORAGE UNITS(?: FROM ` + ident + `)?`), strings.Fields(`name type host port db connection_timeout_milliseconds
		idle_timeout_milliseconds max_lifetime_milliseconds max_pool_size min_pool_size read_only other_attributes`), showUnits},
	{form(`SHOW RULES USED STORAGE UNIT ` + ident), []string{"type", "name"}, reading(showRulesUsed)},
}

// escapes are those of a password. A backslash before anything else stays.
var escapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t", `\b`, "\b", `\f`, "\f", `\r`, "\r", `\s`, " ")

func defineUnits(s *session, d *database, groups []string) error {
	alters, asksForLogin := isOneOf(groups[0], "ALTER"), groups[len(groups)-1] != ""
	if asksForLogin && s.release < v552 {
		return syntaxError(groups[0])
	}
	for _, g := range unitPattern.FindAllStringSubmatch(groups[1], -1) {
		name, u := bare(g[1]), unit{g[3], g[4], g[5], g[6], g[2], g[7], escapes.Replace(g[8])}
		old, exists := d.Units[name]
		switch {
		case !alters && (exists || has(d.Splits, name)):
			return &sqlError{10104, "42S01", fmt.Sprintf("Duplicate storage unit names '%s' on database '%s'.", name, d.Name)}
		case alters && !exists:
			return d.missingUnit(name)
		case alters && (old.Host != u.Host || old.Port != u.Port || old.Database != u.Database):
			return &sqlError{10111, "0A000", fmt.Sprintf("Can not alter connection info in storage units: '%s'.", name)}
		}
		if err := s.validate(u, asksForLogin); err != nil {
			return &sqlError{10110, "08000", fmt.Sprintf("Storage units validate error, messages are: Storage unit name: '%s', "+
				"error message is: Invalid data source `%[1]s`, error message is: %v.", name, err)}
		}
		d.Units[name] = u
	}
	if alters && s.release >= v552 && s.registry == nil {
		for name, t := range d.Tables {
			t.Columns = nil
			d.Tables[name] = t
		}
	}
	return nil
}

// validate lets 5.5.2 take a PostgreSQL unit untried, unless the statement asks otherwise.
func (p *proxy) validate(u unit, asksForLogin bool) error {
	switch {
	case u.Dialect == "mysql" && !p.hasMySQLDriver:
		return fmt.Errorf("Failed to get driver instance for jdbcUrl=%s", u.URL) //nolint:staticcheck // Java's words
	case u.Dialect != "mysql" && p.release >= v552 && !asksForLogin:
		return nil
	}
	return u.logIn()
}

func unregisterUnit(_ *session, d *database, groups []string) error {
	name, user := bare(groups[0]), ""
	if !has(d.Units, name) {
		return d.missingUnit(name)
	}
	if d.shardsOn(name) {
		user = "ShardingRule"
	}
	if len(d.splitsOver(name)) > 0 {
		user = "ReadwriteSplittingRule"
	}
	if user != "" {
		return &sqlError{10103, "44000", fmt.Sprintf("Storage unit '%s' still used by '%s'.", name, user)}
	}
	delete(d.Units, name)
	return nil
}

var typeNames = map[string]string{"mysql": "MySQL", "postgresql": "PostgreSQL", "opengauss": "openGauss"}

func showUnits(s *session, groups []string) (rows []row, _ error) {
	d, err := s.find(s.state.Load().databases, cmp.Or(bare(groups[0]), s.database))
	if err != nil {
		return nil, err
	}
	for name, u := range d.Units {
		rows = append(rows, row{name, typeNames[u.Dialect], u.Host, u.Port, u.Database, "30000", "60000", "2100000", "50", "1", "false", "{}"})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows, nil
}

// showRulesUsed lists every sharded table, whatever the unit, as the real proxy does.
func showRulesUsed(_ *session, d *database, groups []string) (rows []row, _ error) {
	if !has(d.Units, bare(groups[0])) {
		return nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(d.Tables)) {
		rows = append(rows, row{"sharding", name})
	}
	for _, name := range d.splitsOver(bare(groups[0])) {
		rows = append(rows, row{"readwrite_splitting", name})
	}
	return rows, nil
}

func (d *database) missingUnit(name string) error {
	return &sqlError{10102, "44000", fmt.Sprintf("Storage units '%s' do not exist in database '%s'.", name, d.Name)}
}

func noUnits(database string) error {
	return &sqlError{10101, "42S02", fmt.Sprintf("There is no storage unit in database '%s'.", database)}
}

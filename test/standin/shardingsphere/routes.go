package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// A route is a form of SQL that goes to the shards. run gets the groups of pattern, and gives a result for each shard.
type route struct {
	pattern *regexp.Regexp
	run     func(s *session, groups []string) ([]*pgconn.Result, error)
}

const (
	column  = `(?:"\w+"|[a-z_]\w*)`
	columns = column + `(?:, ` + column + `)*`
	literal = `(?:-?\d+|'(?:[^']|'')*'|TRUE|FALSE|NULL)`
)

var (
	routes = []route{
		{form(`CREATE TABLE (IF NOT EXISTS )?(` + column + `)\s*(\([^;]*\))`), createTable},
		{form(spaced(`INSERT INTO (` + column + `) \((` + columns + `)\)\s*VALUES \((` + literal + `(?:, ` + literal + `)*)\)`)), insert},
		{form(spaced(`SELECT (\*|` + columns + `) FROM (` + column + `)(?: WHERE (` + column + `)=(` + literal + `))?`)), selectRows},
	}
	literalPattern = regexp.MustCompile(`(?i)` + literal)
)

func (s *session) sharded(name string) (*database, table, error) {
	d, err := s.current()
	if err != nil {
		return nil, table{}, err
	}
	t, found := d.Tables[strings.ToLower(bare(name))]
	if !found {
		return nil, t, unknownTable(bare(name))
	}
	return d, t, nil
}

func (s *session) known(name string) (*database, table, error) {
	d, t, err := s.sharded(name)
	if err == nil && len(t.Columns) == 0 {
		err = unknownTable(t.Name)
	}
	return d, t, err
}

func createTable(s *session, groups []string) ([]*pgconn.Result, error) {
	d, t, err := s.sharded(groups[1])
	switch {
	case err != nil && asSQLError(err).state == "42S02":
		return nil, notPlayed("a table with no sharding rule")
	case err != nil:
		return nil, err
	case len(t.Columns) > 0 && groups[0] == "":
		return nil, &sqlError{state: "42P07", message: fmt.Sprintf("Table '%s' already exists", t.Name)}
	}
	results, err := scatter(t.shards(), d.writer, "CREATE TABLE "+groups[0], groups[2])
	if err != nil {
		return nil, err
	}
	return results, s.change((*database).reload)
}

func insert(s *session, groups []string) ([]*pgconn.Result, error) {
	d, t, err := s.known(groups[0])
	if err != nil {
		return nil, err
	}
	values := literalPattern.FindAllString(groups[2], -1)
	key := slices.IndexFunc(bareList(groups[1]), func(name string) bool { return isOneOf(name, t.Column) })
	if key < 0 || key >= len(values) || isOneOf(values[key], "NULL") {
		return nil, &sqlError{20020, "44000", "Sharding value can not be null in SQL statement."}
	}
	i, err := t.place(values[key])
	if err != nil {
		return nil, err
	}
	return scatter(t.shards()[i:i+1], d.writer, "INSERT INTO ", "("+groups[1]+") VALUES ("+groups[2]+")")
}

func selectRows(s *session, groups []string) ([]*pgconn.Result, error) {
	d, t, err := s.known(groups[1])
	if err != nil {
		return nil, err
	}
	shards, where := t.shards(), ""
	if groups[2] != "" {
		where = "WHERE " + groups[2] + " = " + groups[3]
	}
	if isOneOf(bare(groups[2]), t.Column) {
		i, err := t.place(groups[3])
		if err != nil {
			return nil, err
		}
		shards = shards[i : i+1]
	}
	return scatter(shards, d.reader, "SELECT "+groups[0]+" FROM ", where)
}

// scatter runs a statement on each shard, with the shard's name between head and tail.
func scatter(shards []shard, unitOf func(source string) unit, head, tail string) (results []*pgconn.Result, _ error) {
	for _, shard := range shards {
		result, err := unitOf(shard.source).run(head + `"` + shard.name + `" ` + tail)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

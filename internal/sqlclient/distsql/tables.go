package distsql

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Table is the rule of a sharded table. Shard i is the table Name_i, on Units[i % len(Units)].
type Table struct {
	Name, Column string
	// Algorithm is mod, for whole numbers, or hash_mod, for text. hash_mod sends one number to different shards
	// as 5 and '5', and a negative one as a literal and a parameter.
	Algorithm string
	Shards    int32
	// Units are units or splits.
	Units []string
}

// Check says why the rule cannot be written.
func (t Table) Check() error {
	switch {
	case t.Algorithm != "hash_mod" && t.Algorithm != "mod":
		return fmt.Errorf("the algorithm %q must be hash_mod or mod", t.Algorithm)
	case t.Shards < 1 || len(t.Units) == 0:
		return fmt.Errorf("the table %q needs a shard and a unit", t.Name)
	}
	return cmp.Or(tableName.check("table", t.Name), columnName.check("column", t.Column), unitName.check("unit", t.Units...))
}

// Tables returns the sharding rules in force, by table. A rule of another shape fills the fields that fit.
func (c *Conn) Tables(ctx context.Context) (map[string]Table, error) {
	rows, err := c.query(ctx, "SHOW SHARDING TABLE RULES", "table", "actual_data_sources",
		"table_sharding_column", "table_sharding_algorithm_type", "table_sharding_algorithm_props")
	if err != nil {
		return nil, err
	}
	tables := make(map[string]Table, len(rows))
	for _, r := range rows {
		tables[r["table"]] = Table{
			Name:      r["table"],
			Column:    r["table_sharding_column"],
			Algorithm: strings.ToLower(r["table_sharding_algorithm_type"]),
			Shards:    shardsIn(r["table_sharding_algorithm_props"]),
			Units:     list(r["actual_data_sources"]),
		}
	}
	return tables, nil
}

// onlyCount matches an algorithm's props, which are JSON from 5.5 on, and before that KEY=VALUE.
var onlyCount = regexp.MustCompile(`^\{?"?sharding-count"?[:=]"?(\d{1,9})"?\}?$`)

// shardsIn is zero if there are other props too, since they move rows: such a rule must equal none of ours.
func shardsIn(props string) int32 {
	match := onlyCount.FindStringSubmatch(props)
	if match == nil {
		return 0
	}
	count, _ := strconv.ParseInt(match[1], 10, 32) // Nine digits fit.
	return int32(count)
}

// nodes gives each table's shards as SOURCE.NAME, by the table's name in lower case.
func (c *Conn) nodes(ctx context.Context) (map[string][]string, error) {
	rows, err := c.query(ctx, "SHOW SHARDING TABLE NODES", "name", "nodes")
	nodes := make(map[string][]string, len(rows))
	for _, r := range rows {
		nodes[strings.ToLower(r["name"])] = list(r["nodes"])
	}
	return nodes, err
}

func list(shown string) []string {
	if shown == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(shown, " ", ""), ",")
}

// CreateTableRule adds a rule. It creates no table, and serves the shards that already exist.
func (c *Conn) CreateTableRule(ctx context.Context, t Table) error {
	return c.defineTable(ctx, "CREATE", t)
}

// AlterTableRule replaces a rule. It moves no row, and the proxy does not ask whether any is stranded.
func (c *Conn) AlterTableRule(ctx context.Context, t Table) error {
	return c.defineTable(ctx, "ALTER", t)
}

func (c *Conn) defineTable(ctx context.Context, verb string, t Table) error {
	if err := t.Check(); err != nil {
		return err
	}
	return c.exec(ctx, fmt.Sprintf(
		`%s SHARDING TABLE RULE %s (STORAGE_UNITS(%s), SHARDING_COLUMN=%s, TYPE(NAME="%s", PROPERTIES("sharding-count"="%d")))`,
		verb, identifiers(t.Name), identifiers(t.Units...), identifiers(t.Column), t.Algorithm, t.Shards))
}

// DropTableRule removes a rule, and leaves the data.
func (c *Conn) DropTableRule(ctx context.Context, name string) error {
	if err := tableName.check("table", name); err != nil {
		return err
	}
	if err := c.exec(ctx, "DROP SHARDING TABLE RULE "+identifiers(name)); err != nil {
		return err
	}
	return c.finishDrop(ctx, name, func() (bool, error) {
		nodes, err := c.nodes(ctx)
		return nodes[name] == nil, err
	})
}

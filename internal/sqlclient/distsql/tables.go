package distsql

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// Table is the rule of a sharded table.
type Table struct {
	Name, Column string
	// Algorithm is hash_mod or mod.
	Algorithm string
	Shards    int32
	// Units are units or splits, in order.
	Units []string
}

// Tables returns the sharding rules in force, by table.
func (c *Conn) Tables(ctx context.Context) (map[string]Table, error) {
	rows, err := c.query(ctx, "SHOW SHARDING TABLE RULES", "table")
	tables := map[string]Table{}
	for _, r := range rows {
		var props struct {
			Count int32 `json:"sharding-count,string"`
		}
		_ = json.Unmarshal([]byte(r["table_sharding_algorithm_props"]), &props)
		tables[r["table"]] = Table{r["table"], r["table_sharding_column"], r["table_sharding_algorithm_type"], props.Count, strings.Split(r["actual_data_sources"], ",")}
	}
	return tables, err
}

// CreateTableRule adds a rule.
func (c *Conn) CreateTableRule(ctx context.Context, t Table) error {
	return c.defineTable(ctx, "CREATE", t)
}

// AlterTableRule replaces a rule. It moves no row.
func (c *Conn) AlterTableRule(ctx context.Context, t Table) error {
	return c.defineTable(ctx, "ALTER", t)
}

func (c *Conn) defineTable(ctx context.Context, verb string, t Table) error {
	return c.exec(ctx, fmt.Sprintf(`%s SHARDING TABLE RULE %s (STORAGE_UNITS(%s), SHARDING_COLUMN=%s, TYPE(NAME="%s", PROPERTIES("sharding-count"="%d")))`,
		verb, identifier(t.Name), strings.Join(t.Units, ","), identifier(t.Column), t.Algorithm, t.Shards))
}

// DropTableRule removes a rule, and leaves the data.
func (c *Conn) DropTableRule(ctx context.Context, name string) error {
	return c.exec(ctx, "DROP SHARDING TABLE RULE "+identifier(name))
}

// PhysicalTables returns, for each unit, the tables that no sharding rule covers.
func (c *Conn) PhysicalTables(ctx context.Context) (map[string][]string, error) {
	rows, err := c.query(ctx, "SHOW UNLOADED SINGLE TABLES", "table_name", "storage_unit_name")
	tables := map[string][]string{}
	for _, r := range rows {
		tables[r["storage_unit_name"]] = append(tables[r["storage_unit_name"]], r["table_name"])
	}
	return tables, err
}

// EnsureTableKnown has the proxy read a sharded table's columns.
func (c *Conn) EnsureTableKnown(ctx context.Context, table string) error {
	return c.exec(ctx, "REFRESH TABLE METADATA "+identifier(table))
}

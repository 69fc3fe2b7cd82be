package distsql

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// PhysicalTables returns, for each unit that has any, the sorted tables that no sharding rule covers. A rule
// hides its shards' names on every unit. A split's reader is left out. Every other unit has to be up.
// Before 5.4 the proxy shows only what it saw last, and on one unit alone, so the answer is ErrUnsupported.
func (c *Conn) PhysicalTables(ctx context.Context) (map[string][]string, error) {
	if c.login.Version.before(4, 0) {
		return nil, fmt.Errorf("listing the tables on the units: %w", ErrUnsupported)
	}
	splits, err := c.Splits(ctx)
	if err != nil {
		return nil, err
	}
	tables := map[string][]string{}
	for _, statement := range []string{"SHOW UNLOADED SINGLE TABLES", "SHOW SINGLE TABLES"} {
		rows, err := c.query(ctx, statement, "table_name", "storage_unit_name")
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			unit := cmp.Or(splits[r["storage_unit_name"]].Writer, r["storage_unit_name"])
			tables[unit] = append(tables[unit], r["table_name"])
		}
	}
	for unit, names := range tables {
		slices.Sort(names)
		tables[unit] = slices.Compact(names)
	}
	return tables, nil
}

// EnsureTableKnown has the proxy read a sharded table's columns if it lacks them, as a Standalone one does when
// the table was created through another. A table that does not exist yet is no error.
func (c *Conn) EnsureTableKnown(ctx context.Context, table string) error {
	if err := tableName.check("table", table); err != nil {
		return err
	}
	if known, err := c.query(ctx, "SHOW TABLE METADATA "+identifiers(table)); err != nil || len(known) > 0 {
		return err
	}
	if c.login.Version.before(5, 2) {
		return c.exec(ctx, "REFRESH TABLE METADATA "+identifiers(table))
	}
	// 5.5.2 refreshes an unknown table only along with all others, and replaces every pool to do so.
	// So first ask the backends whether there is anything to find.
	err := c.exec(ctx, "/* SHARDINGSPHERE_HINT: SKIP_METADATA_VALIDATE=true */ SELECT 1 FROM "+c.sqlName(table)+" WHERE 1 = 0")
	if hasState(err, unknownTable) {
		return nil
	}
	if err != nil {
		return err
	}
	return c.exec(ctx, "REFRESH TABLE METADATA")
}

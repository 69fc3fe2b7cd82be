package distsql

import "context"

// HasTable reports whether a sharded table has been created.
func (c *Conn) HasTable(ctx context.Context, table string) (bool, error) {
	if err := c.EnsureTableKnown(ctx, table); err != nil {
		return false, err
	}
	known, err := c.query(ctx, "SHOW TABLE METADATA "+identifiers(table))
	return len(known) > 0, err
}

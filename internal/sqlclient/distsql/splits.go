package distsql

import (
	"context"
	"fmt"
)

// Split is a read/write splitting rule. Reads inside a transaction go to the writer.
type Split struct{ Name, Writer, Reader string }

// Splits returns the splits in force, by name.
func (c *Conn) Splits(ctx context.Context) (map[string]Split, error) {
	rows, err := c.query(ctx, "SHOW READWRITE_SPLITTING RULES", "name", "write_storage_unit_name", "read_storage_unit_names")
	splits := map[string]Split{}
	for _, r := range rows {
		splits[r["name"]] = Split{r["name"], r["write_storage_unit_name"], r["read_storage_unit_names"]}
	}
	return splits, err
}

// CreateSplit adds a split.
func (c *Conn) CreateSplit(ctx context.Context, s Split) error {
	return c.defineSplit(ctx, "CREATE", s)
}

// AlterSplit replaces a split.
func (c *Conn) AlterSplit(ctx context.Context, s Split) error { return c.defineSplit(ctx, "ALTER", s) }

func (c *Conn) defineSplit(ctx context.Context, verb string, s Split) error {
	return c.exec(ctx, fmt.Sprintf(`%s READWRITE_SPLITTING RULE %s (WRITE_STORAGE_UNIT=%s, READ_STORAGE_UNITS(%s))`,
		verb, identifier(s.Name), identifier(s.Writer), identifier(s.Reader)))
}

// DropSplit removes a split.
func (c *Conn) DropSplit(ctx context.Context, name string) error {
	return c.exec(ctx, "DROP READWRITE_SPLITTING RULE "+identifier(name))
}

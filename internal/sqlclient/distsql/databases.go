package distsql

import (
	"context"
	"slices"
)

// Databases returns the logical databases that the user may see.
func (c *Conn) Databases(ctx context.Context) ([]string, error) {
	rows, err := c.query(ctx, "SHOW DATABASES")
	var names []string
	for _, r := range rows {
		for _, name := range r {
			names = append(names, name)
		}
	}
	return names, err
}

// CreateDatabase makes a logical database, unless it exists.
func (c *Conn) CreateDatabase(ctx context.Context, name string) error {
	if err := checkNames("database", name); err != nil {
		return err
	}
	if names, err := c.Databases(ctx); err != nil || slices.Contains(names, name) {
		return err
	}
	return c.exec(ctx, "CREATE DATABASE "+name)
}

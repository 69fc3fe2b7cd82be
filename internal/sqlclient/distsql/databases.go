package distsql

import "context"

// CheckDatabaseName says why a logical database cannot have that name. The proxy ignores its letter case.
func CheckDatabaseName(name string) error { return databaseName.check("logical database", name) }

// HasDatabase reports whether a logical database exists. Only the MySQL frontend could list them.
func (c *Conn) HasDatabase(ctx context.Context, name string) (bool, error) {
	if err := CheckDatabaseName(name); err != nil {
		return false, err
	}
	err := c.exec(ctx, "SHOW STORAGE UNITS FROM "+identifiers(name))
	if hasState(err, unknownDatabase) {
		return false, nil
	}
	return err == nil, err
}

// CreateDatabase makes a logical database, unless it exists.
func (c *Conn) CreateDatabase(ctx context.Context, name string) error {
	if err := CheckDatabaseName(name); err != nil {
		return err
	}
	quoted := `"` + name + `"` // This is the frontend's own SQL.
	if c.login.Protocol == MySQL {
		quoted = identifiers(name)
	}
	if err := c.exec(ctx, "CREATE DATABASE "+quoted); err != nil && !hasState(err, duplicateDatabase) {
		return err
	}
	return await(ctx, "the database "+name, func() (bool, error) { return c.HasDatabase(ctx, name) })
}

package distsql

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

// ErrNoDriver means that the proxy has no JDBC driver for a unit's dialect.
var ErrNoDriver = errors.New("the proxy has no JDBC driver for this database")

// Address is where a unit's database is.
type Address struct {
	Host     string
	Port     int32
	Database string
}

// Unit is a storage unit: a database behind the proxy.
type Unit struct {
	Name string
	// Dialect is mysql, postgresql or opengauss.
	Dialect string
	Address
	User, Password string
}

// Check says why a proxy of that version cannot be given the unit.
func (u Unit) Check(Version) error { return checkNames("name", u.Name) }

// Units returns the addresses of the units, by name.
func (c *Conn) Units(ctx context.Context) (map[string]Address, error) {
	rows, err := c.query(ctx, "SHOW STORAGE UNITS", "name", "host", "port", "db")
	if err != nil {
		return nil, err
	}
	units := map[string]Address{}
	for _, r := range rows {
		port, err := strconv.ParseInt(r["port"], 10, 32)
		if err != nil {
			return nil, err
		}
		units[r["name"]] = Address{r["host"], int32(port), r["db"]}
	}
	return units, nil
}

// Register adds a unit.
func (c *Conn) Register(ctx context.Context, u Unit) error { return c.define(ctx, "REGISTER", u) }

// Alter changes a unit's user and password.
func (c *Conn) Alter(ctx context.Context, u Unit) error { return c.define(ctx, "ALTER", u) }

func (c *Conn) define(ctx context.Context, verb string, u Unit) error {
	if err := u.Check(c.login.Version); err != nil {
		return err
	}
	return c.within(ctx, func() error {
		_, err := c.session.query(fmt.Sprintf(`%s STORAGE UNIT %s (URL="jdbc:%s://%s:%d/%s", USER="%s", PASSWORD="%s")`,
			verb, identifier(u.Name), u.Dialect, u.Host, u.Port, u.Database, u.User, passwordEscaper.Replace(u.Password)))
		return err
	})
}

// Unregister removes a unit that no rule uses.
func (c *Conn) Unregister(ctx context.Context, name string) error {
	return c.exec(ctx, "UNREGISTER STORAGE UNIT "+identifier(name))
}

// Rule names a rule of any kind.
type Rule struct{ Type, Name string }

// RulesUsing returns the rules that name a unit.
func (c *Conn) RulesUsing(ctx context.Context, unit string) ([]Rule, error) {
	rows, err := c.query(ctx, "SHOW RULES USED STORAGE UNIT "+identifier(unit), "type", "name")
	var rules []Rule
	for _, r := range rows {
		rules = append(rules, Rule{r["type"], r["name"]})
	}
	return rules, err
}

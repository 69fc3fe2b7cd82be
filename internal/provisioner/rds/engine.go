package rds

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/internal/provisioner"
)

const defaultDatabase, defaultUsername = "app", "dbwright"

var sqlName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

func isAurora(engine string) bool { return strings.HasPrefix(engine, "aurora") }

func dialectOf(engine string) provisioner.Dialect {
	switch engine {
	case "mysql", "mariadb", "aurora", "aurora-mysql":
		return provisioner.MySQL
	case "postgres", "aurora-postgresql":
		return provisioner.PostgreSQL
	}
	return ""
}

// otherFamily names an engine that RDS runs and no proxy can use, or is empty.
func otherFamily(engine string) string {
	if family, _, ok := strings.Cut(engine, "-"); ok && slices.Contains([]string{"oracle", "sqlserver", "db2"}, family) {
		return family
	}
	return ""
}

// checkLogin refuses the names and passwords that RDS would.
func checkLogin(k kind, engine string, id provisioner.Identity, password string) error {
	var errs []error
	refuse := func(key, format string, args ...any) { errs = append(errs, provisioner.Invalidf(key, format, args...)) }
	longestDatabase, reserved := 64, []string{"rdsadmin"}
	if dialectOf(engine) == provisioner.PostgreSQL {
		longestDatabase, reserved = 63, append(reserved, "admin", "user")
	}
	const rule = "%q must be at most %d letters, digits and underscores, with a letter first"
	if id.Database != "" && (len(id.Database) > longestDatabase || !sqlName.MatchString(id.Database)) {
		refuse("the database's name", rule, id.Database, longestDatabase)
	}
	if len(id.Username) > 16 || !sqlName.MatchString(id.Username) {
		refuse("the master user", rule, id.Username, 16)
	}
	if slices.Contains(reserved, strings.ToLower(id.Username)) {
		refuse("the master user", "RDS reserves %q", id.Username)
	}
	if longest := longestPassword(k, engine); password != "" && (len(password) < 8 || len(password) > longest) {
		refuse("the master password", "it must have 8 to %d characters", longest)
	}
	if strings.ContainsFunc(password, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`/"@`, c) }) {
		refuse("the master password", `it must be printable ASCII without /, ", @, spaces or line ends`)
	}
	return errors.Join(errs...)
}

func longestPassword(k kind, engine string) int {
	switch family := otherFamily(engine); {
	case family == "oracle":
		return 30
	case family == "db2":
		return 255
	case family == "sqlserver", engine == "postgres" && k == loneInstance:
		return 128
	}
	return 41
}

package distsql

import (
	"fmt"
	"regexp"
	"strings"
)

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// checkNames admits the names that mean the same to every part of the proxy.
func checkNames(field string, names ...string) error {
	for _, name := range names {
		if !plainName.MatchString(name) {
			return fmt.Errorf("the %s %q must be letters, digits and underscores, with no digit first", field, name)
		}
	}
	return nil
}

// identifier keeps a checked name from being read as a keyword.
func identifier(name string) string { return "`" + name + "`" }

var passwordEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

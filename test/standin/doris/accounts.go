package main

import (
	"fmt"
	"regexp"
)

const rootUser = "root"

type account struct {
	Password     string
	ManagesNodes bool
}

const userPattern = `'?(\w+)'?(?:@'%')?`

var (
	createUser  = regexp.MustCompile(`(?i)^CREATE USER ` + userPattern + `(?: IDENTIFIED BY '([^']*)')?$`)
	setPassword = regexp.MustCompile(`(?i)^SET PASSWORD FOR ` + userPattern + ` ?= ?PASSWORD\('([^']*)'\)$`)
	grantNodes  = regexp.MustCompile(`(?i)^GRANT NODE_PRIV ON \*\.\*\.\* TO ` + userPattern + `$`)
)

// manageAccounts runs a statement about accounts for the user by. Any other statement is a syntax error.
func (c *cluster) manageAccounts(by, statement string) error {
	for _, form := range []*regexp.Regexp{createUser, setPassword, grantNodes} {
		match := form.FindStringSubmatch(statement)
		if match == nil {
			continue
		}
		name := match[1]
		changed, exists := c.Accounts[name]
		switch {
		case by != rootUser && (form != setPassword || by != name):
			return needs("GRANT")
		case exists == (form == createUser):
			return fmt.Errorf("the operation failed for user '%s'@'%%'", name)
		case form == grantNodes:
			changed.ManagesNodes = true
		default:
			changed.Password = match[2]
		}
		c.Accounts[name] = changed
		return nil
	}
	return errSyntax
}

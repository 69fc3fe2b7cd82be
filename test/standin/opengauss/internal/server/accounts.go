package server

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// withMD5 is the highest password_encryption_type that stores an md5 hash.
const withMD5 = 1

var (
	roleName     = regexp.MustCompile(`^[A-Za-z_#][A-Za-z0-9_$#]*$`)
	databaseName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_$]*$`)
	hashSyntax   = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
	attributes   = strings.Fields("login sysadmin monadmin opradmin poladmin auditadmin createdb createrole replication inherit useft")
)

func (c *session) hasRole(name string) bool {
	return c.log.Catalog.Roles.Get(c.changes.Roles, name) != nil
}

// role returns a copy of a role, or the zero value.
func (c *session) role(name string) store.Role {
	if role := c.log.Catalog.Roles.Get(c.changes.Roles, name); role != nil {
		return *role
	}
	return store.Role{}
}

func (c *session) isAdmin() bool { return c.may("sysadmin") }

func (c *session) may(attribute string) bool {
	role := c.role(c.current)
	return role.Initial || slices.Contains(role.Attributes, "sysadmin") || slices.Contains(role.Attributes, attribute)
}

// newName parses a name that IsValidIdent in gram.y must accept, even in quotes.
func (p *parser) newName(valid *regexp.Regexp) string {
	name := p.name()
	if !valid.MatchString(name) {
		p.fail(refuse(badSyntax, "invalid name: "+name))
	}
	return name
}

func (p *parser) existingRole() string {
	name := p.name()
	if !p.hasRole(name) {
		p.fail(refuse(noObject, fmt.Sprintf("role %q does not exist", name)))
	}
	return name
}

// roleOptions changes a role's attributes. It returns the password, if one is given, with null for DISABLE.
func (p *parser) roleOptions(role *store.Role) (password *string) {
	role.Attributes = slices.Clone(role.Attributes)
	for p.accept("with"); p.peek().kind != end; {
		if p.oneOf("password", "encrypted password", "identified by") != "" {
			if password = new(null); !p.accept("disable") {
				*password = p.take(literal, quotedName)
			}
			continue
		}
		option := p.take(word)
		attribute, off := strings.CutPrefix(option, "no")
		role.Attributes = slices.DeleteFunc(role.Attributes, func(held string) bool { return held == attribute })
		switch {
		case attribute == "superuser" || attribute == "bypassrls":
			p.fail(refuse(badSyntax, fmt.Sprintf("unrecognized role option %q", option)))
		case !slices.Contains(attributes, attribute):
			p.fail(notModelled("the role option " + option))
		case !off:
			role.Attributes = append(role.Attributes, attribute)
		}
	}
	return password
}

// createRole follows CreateRole in user.cpp. A user may log in, and gets a schema of its name.
func (p *parser) createRole(isUser bool) plan {
	name := p.newName(roleName)
	var role store.Role
	if isUser {
		role.Attributes = []string{"login"}
	}
	password := p.roleOptions(&role)
	return command("CREATE ROLE", func() error {
		switch {
		case !p.isAdmin():
			return refuse(noPrivilege, "Permission denied to create role.")
		case name == "public" || name == "none" || strings.HasPrefix(name, "gs_role_"):
			return refuse(badName, fmt.Sprintf("role name %q is reserved", name))
		case p.hasRole(name):
			return refuse(duplicate, fmt.Sprintf("role %q already exists", name))
		case password == nil:
			return refuse(badPassword, "The password could not be NULL.")
		}
		if err := p.setPassword(name, &role, *password, true); err != nil {
			return err
		}
		if p.changes.Roles.Put(name, &role); isUser {
			p.changes.Schemas.Put(p.database+"/"+name, &store.Schema{Owner: name})
		}
		return nil
	})
}

func (p *parser) alterRole() plan {
	name := p.existingRole()
	role := p.role(name)
	password := p.roleOptions(&role)
	return command("ALTER ROLE", func() error {
		if !p.isAdmin() || role.Initial && name != p.current {
			return refuse(noPrivilege, "Permission denied.")
		}
		if password != nil {
			if err := p.setPassword(name, &role, *password, false); err != nil {
				return err
			}
		}
		p.changes.Roles.Put(name, &role)
		return nil
	})
}

// storedPassword returns rolpassword. Only its md5 part is real.
func storedPassword(role store.Role) string {
	sha256 := "sha256" + strings.Repeat("0", 192)
	switch {
	case role.Hash == "":
		return null
	case role.Encryption == 0:
		return role.Hash
	case role.Encryption == withMD5:
		return sha256 + role.Hash + "ecdfecefade"
	}
	return sha256 + "ecdfecefade"
}

// setPassword follows CheckPasswordComplexity and AddAuthHistory in user.cpp. Only a new role's hash
// is spared the policy.
func (c *session) setPassword(name string, role *store.Role, password string, creating bool) error {
	if password == null {
		role.Hash = ""
		return nil
	}
	hash, encryption, hashed := store.Hash(password, name), c.config.Int("password_encryption_type"), hashSyntax.MatchString(password)
	if hashed {
		hash, encryption = password, 0
	}
	var err error
	switch policy := c.config.Int("password_policy") == 1; {
	case password == "":
		err = refuse(badPassword, "The password could not be NULL.")
	case policy && hash == role.Hash && !hashed:
		err = refuse(badPassword, "New password should not equal to the old ones.")
	case policy && (!hashed || !creating):
		err = settings.CheckPassword(name, password, c.config.Int("password_min_length"), c.config.Int("password_max_length"))
	default:
		_, err = settings.PasswordKinds(password)
	}
	if err != nil {
		return refuse(badPassword, err.Error())
	}
	recent := role.History
	if most := c.config.Int("password_reuse_max"); most > 0 || c.config.Get("password_reuse_time") == "0" {
		recent = recent[max(0, len(recent)-most):]
	}
	if slices.Contains(recent, hash) {
		return refuse(badPassword, "The password cannot be reused.")
	}
	role.Hash, role.Encryption, role.History = hash, encryption, append(slices.Clip(role.History), hash)
	return nil
}

// setRole needs the role's password or its stored form, even from the initial user (verify_setrole_passwd in guc.cpp).
func (p *parser) setRole() plan {
	name, password := p.take(word, quotedName, literal), ""
	if p.accept("password") {
		password = p.take(literal, quotedName)
	}
	return command("SET", func() error {
		role := p.role(name)
		switch {
		case role.Hash != store.Hash(password, name) && password != storedPassword(role):
			return refuse(badName, "Invalid username/password,set role denied.")
		case name != p.user && (role.Initial || !p.isAdmin()):
			return refuse(noPrivilege, fmt.Sprintf("permission denied to set role %q", name))
		}
		p.current = name
		return nil
	})
}

func (p *parser) resetRole() plan {
	return command("RESET", func() error {
		p.current = p.user
		return nil
	})
}

// createDatabase follows createdb in dbcommands.cpp.
func (p *parser) createDatabase() plan {
	name, database := p.newName(databaseName), *p.log.Catalog.Databases["template0"]
	database.Owner = p.current
	for p.accept("with"); p.peek().kind != end; {
		option := p.take(word)
		if p.accept("="); option == "owner" {
			database.Owner = p.existingRole()
			continue
		}
		switch value := p.take(word, quotedName, literal); {
		case option == "template" && value != "template0":
			p.fail(refuse(unsupported, "template "+value+" is not supported for using here, just support template0"))
		case option == "encoding" && settings.Encoding(value) != "":
			database.Encoding = settings.Encoding(value)
		case option == "dbcompatibility" && slices.Contains([]string{"A", "PG"}, strings.ToUpper(value)):
			database.Compatibility = strings.ToUpper(value)
		case option != "template" && (!strings.HasPrefix(option, "lc_") || value != "C"):
			p.fail(notModelled("the database option " + option + " " + value))
		}
	}
	return command("CREATE DATABASE", func() error {
		switch {
		case !p.alone || p.status != 'I':
			return refuse(inTransaction, "CREATE DATABASE cannot run inside a transaction block or a multi-command string")
		case !p.may("createdb"):
			return refuse(noPrivilege, "permission denied to create database")
		case p.log.Catalog.Databases[name] != nil:
			return refuse(duplicateDB, fmt.Sprintf("database %q already exists", name))
		}
		p.changes.Databases.Put(name, &database)
		p.changes.Schemas.Put(name+"/public", p.log.Catalog.Schemas["template0/public"])
		return nil
	})
}

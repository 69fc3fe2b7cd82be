package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

type syntax struct {
	phrase string
	parse  func(p *parser) plan
	// writes is true for a statement that a standby refuses.
	writes bool
}

var syntaxes = []syntax{
	{"select", (*parser).selection, false},
	{"show", (*parser).showSetting, false},
	{"set role", (*parser).setRole, false},
	{"reset role", (*parser).resetRole, false},
	{"set", (*parser).setSetting, false},
	{"begin", (*parser).begin, false},
	{"start transaction", (*parser).begin, false},
	{"commit", func(p *parser) plan { return p.finish(p.status != 'E') }, false},
	{"rollback", func(p *parser) plan { return p.finish(false) }, false},
	{"checkpoint", (*parser).checkpointNow, false},
	{"alter system set", (*parser).alterSystem, false},
	{"create role", func(p *parser) plan { return p.createRole(false) }, true},
	{"create user", func(p *parser) plan { return p.createRole(true) }, true},
	{"alter role", (*parser).alterRole, true},
	{"alter user", (*parser).alterRole, true},
	{"create database", (*parser).createDatabase, true},
	{"alter schema", (*parser).alterSchema, true},
	{"grant", (*parser).grant, true},
	{"create table", (*parser).createTable, true},
	{"alter table", (*parser).alterTable, true},
	{"drop table", (*parser).dropTable, true},
	{"insert into", (*parser).insert, true},
	{"update", (*parser).update, true},
}

func (p *parser) statement() plan {
	if len(p.tokens) == 0 {
		return plan{}
	}
	i := slices.IndexFunc(syntaxes, func(s syntax) bool { return p.accept(s.phrase) })
	if i < 0 {
		p.unexpected()
		return plan{}
	}
	s := syntaxes[i]
	if p.status == 'E' && s.phrase != "commit" && s.phrase != "rollback" {
		p.fail(refuse(aborted, "current transaction is aborted, commands ignored until end of transaction block"))
	}
	if p.role(p.user).Initial && p.role(p.user).Hash == "" && p.own["application_name"] == "gsql" && !strings.HasPrefix(s.phrase, "alter") {
		p.fail(refuse(wrongState, `Please use "ALTER ROLE "`+p.user+`" PASSWORD 'password';" to set the password of the user before other operations!`))
	}
	result := s.parse(p)
	if p.peek().kind != end {
		p.unexpected()
	}
	if s.writes && p.readOnly() {
		result.run = func() ([][]string, error) {
			return nil, refuse(readOnly, "cannot execute "+strings.ToUpper(strings.TrimSuffix(s.phrase, " into"))+" in a read-only transaction")
		}
	}
	return result
}

func (c *session) readOnly() bool {
	return !c.mode.Writes() || c.settings().On("default_transaction_read_only")
}

func (p *parser) begin() plan {
	return command("BEGIN", func() error {
		p.status = 'T'
		return nil
	})
}

func (p *parser) finish(keep bool) plan {
	return command(map[bool]string{true: "COMMIT", false: "ROLLBACK"}[keep], func() error {
		if p.status = 'I'; !keep {
			p.changes, p.hasXID = store.Catalog{}, false
		}
		return p.commit()
	})
}

func (p *parser) checkpointNow() plan {
	return command("CHECKPOINT", func() error {
		if !p.isAdmin() {
			return refuse(noPrivilege, "must be system admin to do CHECKPOINT")
		}
		p.checkpoint()
		return nil
	})
}

func (c *session) settings() *settings.Values { return c.config.With(c.own) }

func (c *session) db() store.Database {
	if database := c.log.Catalog.Databases[c.database]; database != nil {
		return *database
	}
	return store.Database{}
}

func (p *parser) settingName() string {
	name := p.name()
	if p.accept(".") {
		return name + "." + p.name()
	}
	return name
}

func (p *parser) showSetting() plan {
	name := p.settingName()
	return plan{tag: "SHOW", columns: []store.Column{{Name: name, Type: pgtype.TextOID}}, run: func() ([][]string, error) {
		value, err := p.show(name)
		return [][]string{{value}}, err
	}}
}

func (c *session) show(name string) (string, error) {
	switch name = strings.ToLower(name); name {
	case "transaction_read_only":
		return onOff(c.readOnly()), nil
	case "is_sysadmin":
		return onOff(c.isAdmin()), nil
	case "sql_compatibility":
		return c.db().Compatibility, nil
	case "client_encoding", "server_encoding":
		return cmp.Or(c.own[name], c.db().Encoding), nil
	}
	value, found := c.settings().Lookup(name)
	if !found {
		return "", refuse(noObject, fmt.Sprintf("unrecognized configuration parameter %q", name))
	}
	return c.config.Table[name].Show(value), nil
}

// setSetting differs from the real SET in that a rollback does not undo it.
func (p *parser) setSetting() plan {
	name := p.settingName()
	if p.oneOf("=", "to") == "" || p.peek() == (token{word, "default"}) {
		p.unexpected()
	}
	var values []string
	p.list(func() { values = append(values, p.oneOf("-")+p.take(word, quotedName, literal, number)) })
	return command("SET", func() error { return p.set(name, strings.Join(values, ","), false) })
}

func (c *session) set(name, text string, starting bool) error {
	setting, err := c.config.Find(name)
	if err != nil {
		return refuse(noObject, err.Error())
	}
	value, err := setting.ForSession(text, c.isAdmin(), starting)
	switch {
	case err != nil:
		return refuse(badValue, err.Error())
	case slices.Contains([]string{"role", "session_authorization", "transaction_read_only"}, setting.Name):
		return notModelled("setting " + name + " by name")
	}
	c.own[setting.Name] = value
	return nil
}

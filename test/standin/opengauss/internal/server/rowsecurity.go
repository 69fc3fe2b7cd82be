package server

import (
	"path"
	"slices"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// The reloptions that tablecmds.cpp sets for RELATION_RLS_ENABLE and RELATION_RLS_FORCE_ENABLE.
const (
	enableRowSecurity = "enable_rowsecurity=true"
	forceRowSecurity  = "force_rowsecurity=true"
)

// alterTable knows only how to turn row-level security on.
func (p *parser) alterTable() plan {
	key, table := p.table()
	option := map[string]string{"enable": enableRowSecurity, "force": forceRowSecurity}[p.oneOf("enable", "force")]
	if option == "" || !p.accept("row level security") {
		p.fail(notModelled("this kind of ALTER TABLE"))
	}
	return command("ALTER TABLE", func() error {
		if !p.owns(table.Owner) {
			return refuse(noPrivilege, "permission denied for relation "+path.Base(key))
		}
		if !slices.Contains(table.Options, option) {
			table.Options = append(slices.Clip(table.Options), option)
			p.changes.Tables.Put(key, &table)
		}
		return nil
	})
}

// hidesRows follows CheckEnableRlsPolicies. No policy can be made here, so none lets a row through.
func (c *session) hidesRows(table store.Table) bool {
	return slices.Contains(table.Options, enableRowSecurity) && !c.isAdmin() &&
		(table.Owner != c.current || slices.Contains(table.Options, forceRowSecurity))
}

func (p *parser) writableTable() (key string, table store.Table) {
	if key, table = p.table(); p.hidesRows(table) {
		p.fail(notModelled("a write under row-level security"))
	}
	return key, table
}

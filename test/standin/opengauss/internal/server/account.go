package server

// accountStatements inspect the owner and its database. Nothing here can bar or expire either.
var accountStatements = []statement{
	{
		`SELECT coalesce(rolpassword, ''),
			NOT rolcanlogin OR rolconnlimit = 0 OR coalesce(rolvalidbegin > now(), false) OR coalesce(rolstatus <> 0, false),
			coalesce(rolvaliduntil < now(), false) OR coalesce(passwordexpired <> 0, false)
		FROM pg_authid r LEFT JOIN pg_user_status ON roloid = r.oid WHERE rolname = ?`,
		"password barred:bool expired:bool", admin, func(c *session, args []string) (rows, error) {
			if account := c.log.Catalog.Roles[args[0]]; account != nil {
				return oneRow(account.Hash, "f", "f")
			}
			return nil, nil
		},
	},
	{
		`SELECT datallowconn AND datconnlimit <> 0 AND EXISTS (
			SELECT 1 FROM pg_authid r WHERE rolname = ? AND has_database_privilege(r.oid, d.oid, 'CONNECT'))
		FROM pg_database d WHERE datname = ?`,
		"open:bool", admin, func(c *session, args []string) (rows, error) {
			return rowIf(c.log.Catalog.Databases[args[1]] != nil, truth(c.log.Catalog.Roles[args[0]] != nil))
		},
	},
	{"ALTER ROLE ? PASSWORD ?", "", admin | writes, func(c *session, args []string) (rows, error) { return nil, c.defineRole(args[0], args[1], true) }},
}

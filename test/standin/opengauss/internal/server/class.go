package server

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// firstOID is the lowest that a user's object gets.
const firstOID = 16384

const classColumns = `relname:name relnamespace:oid reltype:oid reloftype:oid relowner:oid relam:oid relfilenode:oid reltablespace:oid
	relpages:float8 reltuples:float8 relallvisible:int reltoastrelid:oid reltoastidxid:oid reldeltarelid:oid reldeltaidx:oid
	relcudescrelid:oid relcudescidx:oid relhasindex:bool relisshared:bool relpersistence relkind relnatts:smallint relchecks:smallint
	relhasoids:bool relhaspkey:bool relhasrules:bool relhastriggers:bool relhassubclass:bool relcmprs relhasclusterkey:bool
	relrowmovement:bool parttype relfrozenxid relacl reloptions relreplident relfrozenxid64:xid relbucket:oid relbucketkey
	relminmxid:xid oid:oid`

// classes returns the schema and the name of each table of the session's database, in the order of their OIDs.
func (c *session) classes() (tables []pgx.Identifier) {
	for _, key := range slices.Sorted(maps.Keys(maps.Collect(c.log.Catalog.Tables.All(c.changes.Tables)))) {
		if name, ours := strings.CutPrefix(key, c.database+"/"); ours {
			tables = append(tables, strings.SplitN(name, "/", 2))
		}
	}
	return tables
}

// classRows leaves out the server's own relations.
func classRows(c *session, _ []string) (rows []store.Row, _ error) {
	for i, table := range c.classes() {
		row := store.Row{"oid": strconv.Itoa(firstOID + i), "relname": table[1], "relkind": "r", "relpersistence": "p"}
		options := c.log.Catalog.Tables.Get(c.changes.Tables, c.database+"/"+strings.Join(table, "/")).Options
		row["reloptions"] = "{" + strings.Join(append([]string{"orientation=row", "compression=no"}, options...), ",") + "}"
		rows = append(rows, row)
	}
	return rows, nil
}

// regclass names the table of an OID. The real server leaves out the quotes and the schema where it can.
func (p *parser) regclass(oid expression) expression {
	return strict(pgtype.TextOID, func(v []string) (string, error) {
		number, _ := strconv.Atoi(v[0])
		if tables := p.classes(); number >= firstOID && number < firstOID+len(tables) {
			return tables[number-firstOID].Sanitize(), nil
		}
		return "", notModelled("the relation " + v[0])
	}, oid)
}

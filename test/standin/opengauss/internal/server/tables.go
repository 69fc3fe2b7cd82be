package server

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// rowKey is the hidden column in which scan gives the key of each row.
const rowKey = ""

func (c *session) owns(owner string) bool { return owner == c.current || c.isAdmin() }

// schema returns a copy of a schema of the session's database.
func (p *parser) schema(name string) (key string, schema store.Schema) {
	key = p.database + "/" + name
	if found := p.log.Catalog.Schemas.Get(p.changes.Schemas, key); found != nil {
		return key, *found
	}
	p.fail(refuse(noSchema, fmt.Sprintf("schema %q does not exist", name)))
	return key, schema
}

// tableName returns the schemas in which a name is looked for, and the name.
func (p *parser) tableName() (schemas []string, name string) {
	if name = p.name(); p.accept(".") {
		return []string{name}, p.name()
	}
	for schema := range strings.SplitSeq(p.settings().Get("search_path"), ",") {
		schema = strings.Replace(strings.Trim(schema, ` "`), "$user", p.current, 1)
		if p.log.Catalog.Schemas.Get(p.changes.Schemas, p.database+"/"+schema) != nil {
			schemas = append(schemas, schema)
		}
	}
	return schemas, name
}

// table parses the name of a table that the session may use, and returns a copy.
func (p *parser) table() (key string, table store.Table) {
	schemas, name := p.tableName()
	for _, schema := range schemas {
		key = p.database + "/" + schema + "/" + name
		if found := p.log.Catalog.Tables.Get(p.changes.Tables, key); found != nil {
			if !p.owns(found.Owner) && !slices.Contains(found.Users, p.current) {
				p.fail(refuse(noPrivilege, "permission denied for relation "+name))
			}
			return key, *found
		}
	}
	if (strings.HasPrefix(name, "pg_") || strings.HasPrefix(name, "gs_")) && !slices.Contains(postgresOnly, name) {
		p.fail(notModelled("the relation " + name))
	}
	p.fail(refuse(noTable, fmt.Sprintf("relation %q does not exist", name)))
	return key, table
}

func (c *session) scan(table string) (rows []store.Row) {
	for key, row := range c.log.Catalog.Rows.All(c.changes.Rows) {
		if strings.HasPrefix(key, table+"/") {
			keyed := maps.Clone(*row)
			keyed[rowKey] = key
			rows = append(rows, keyed)
		}
	}
	slices.SortFunc(rows, func(a, b store.Row) int { return strings.Compare(a[rowKey], b[rowKey]) })
	return rows
}

// createTable needs a grant in public, where gs_initdb has revoked CREATE even from the database's owner.
func (p *parser) createTable() plan {
	optional := p.accept("if not exists")
	schemas, name := p.tableName()
	schemaName := cmp.Or(schemas...)
	key, schema := p.schema(schemaName)
	table := store.Table{Owner: p.current}
	p.expect("(")
	p.list(func() {
		column := store.Column{Name: p.name(), Type: p.typeName()}
		if table.Columns = append(table.Columns, column); p.accept("primary key") {
			table.Key = column.Name
		}
	})
	p.expect(")")
	return command("CREATE TABLE", func() error {
		switch exists := p.log.Catalog.Tables.Get(p.changes.Tables, key+"/"+name) != nil; {
		case !p.owns(schema.Owner) && !slices.Contains(schema.Creators, p.current):
			return refuse(noPrivilege, "permission denied for schema "+schemaName)
		case !exists:
			p.changes.Tables.Put(key+"/"+name, &table)
		case !optional:
			return refuse(duplicateName, fmt.Sprintf("relation %q already exists", name))
		}
		return nil
	})
}

func (p *parser) dropTable() plan {
	key, table := p.table()
	return command("DROP TABLE", func() error {
		if !p.owns(table.Owner) {
			return refuse(noPrivilege, "permission denied for relation "+path.Base(key))
		}
		for _, row := range p.scan(key) {
			p.changes.Rows.Put(row[rowKey], nil)
		}
		p.changes.Tables.Put(key, nil)
		return nil
	})
}

func (p *parser) alterSchema() plan {
	key, schema := p.schema(p.name())
	p.expect("owner to")
	owner := p.existingRole()
	return command("ALTER SCHEMA", func() error {
		if !p.isAdmin() {
			return refuse(noPrivilege, "permission denied for schema "+path.Base(key))
		}
		schema.Owner = owner
		p.changes.Schemas.Put(key, &schema)
		return nil
	})
}

// grant gives all rights on a schema or a table.
func (p *parser) grant() plan {
	if p.oneOf("all privileges on", "all on", "usage , create on", "create , usage on", "create on") == "" || p.accept("database") {
		p.fail(notModelled("this kind of GRANT"))
	}
	var owner string
	var give func(role string)
	if p.accept("schema") {
		key, schema := p.schema(p.name())
		owner, give = schema.Owner, func(role string) {
			schema.Creators = append(slices.Clip(schema.Creators), role)
			p.changes.Schemas.Put(key, &schema)
		}
	} else {
		p.accept("table")
		key, table := p.table()
		owner, give = table.Owner, func(role string) {
			table.Users = append(slices.Clip(table.Users), role)
			p.changes.Tables.Put(key, &table)
		}
	}
	if p.expect("to"); p.accept("public") {
		p.fail(notModelled("GRANT to PUBLIC"))
	}
	role := p.existingRole()
	return command("GRANT", func() error {
		if !p.owns(owner) {
			return refuse(noPrivilege, "permission denied to grant")
		}
		give(role)
		return nil
	})
}

// An assignment computes the values of some columns. Each expression is named for its column.
type assignment []expression

func (p *parser) assign(column store.Column) expression {
	e := p.cast(p.expression(), column.Type)
	e.Name = column.Name
	return e
}

func (a assignment) applyTo(row store.Row) error {
	values, err := evalAll(a, row)
	for i, value := range values {
		row[a[i].Name] = value
	}
	return err
}

// returning completes the plan of a statement that writes rows.
func (p *parser) returning(tag string, write func() ([]store.Row, error)) plan {
	var targets []expression
	if p.accept("returning") {
		targets = p.targets()
	}
	return plan{tag: tag, columns: describe(targets), run: func() ([][]string, error) {
		rows, err := write()
		if err != nil {
			return nil, err
		}
		return project(targets, rows)
	}}
}

func (p *parser) insert() plan {
	key, table := p.writableTable()
	p.columns = table.Columns
	columns := table.Columns
	if p.accept("(") {
		columns = nil
		p.list(func() { columns = append(columns, p.column(p.name())) })
		p.expect(")")
	}
	var tuples []assignment
	p.expect("values")
	p.list(func() {
		var tuple assignment
		for separator := "("; len(tuple) < len(columns) && p.accept(separator); separator = "," {
			tuple = append(tuple, p.assign(columns[len(tuple)]))
		}
		p.expect(")")
		tuples = append(tuples, tuple)
	})
	return p.returning("INSERT 0 #", func() (rows []store.Row, err error) {
		for _, tuple := range tuples {
			row, err := p.insertRow(key, table, tuple)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		return rows, nil
	})
}

func (c *session) insertRow(key string, table store.Table, tuple assignment) (store.Row, error) {
	row := store.Row{}
	for _, column := range table.Columns {
		row[column.Name] = null
	}
	if err := tuple.applyTo(row); err != nil {
		return nil, err
	}
	id := fmt.Sprint(time.Now().UnixNano(), len(c.changes.Rows))
	if table.Key != "" {
		id = row[table.Key]
	}
	if id == null || c.log.Catalog.Rows.Get(c.changes.Rows, key+"/"+id) != nil {
		return nil, refuse(duplicateKey, fmt.Sprintf("null or duplicate key value violates unique constraint %q", path.Base(key)+"_pkey"))
	}
	c.changes.Rows.Put(key+"/"+id, &row)
	return row, nil
}

func (p *parser) update() plan {
	key, table := p.writableTable()
	p.columns = table.Columns
	var changes assignment
	p.expect("set")
	p.list(func() {
		column := p.column(p.name())
		if p.expect("="); column.Name == table.Key {
			p.fail(notModelled("an update of a primary key"))
		}
		changes = append(changes, p.assign(column))
	})
	matches := p.where()
	return p.returning("UPDATE #", func() ([]store.Row, error) {
		rows, err := filter(p.scan(key), matches)
		for _, row := range rows {
			err = cmp.Or(err, changes.applyTo(row))
			p.changes.Rows.Put(row[rowKey], &row)
			delete(row, rowKey)
		}
		return rows, err
	})
}

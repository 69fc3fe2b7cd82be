package server

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// A relation is what follows FROM.
type relation struct {
	columns []store.Column
	scan    func() ([]store.Row, error)
}

// selection parses what follows SELECT. It reads the source before the list, which names its columns.
func (p *parser) selection() plan {
	defer func(columns []store.Column, counts bool) { p.columns, p.counts = columns, counts }(p.columns, p.counts)
	p.columns, p.counts = nil, false
	source := relation{scan: func() ([]store.Row, error) { return []store.Row{{}}, nil }}
	list, rest := p.at, 0
	if p.peek() == (token{word, "from"}) {
		p.fail(refuse(badSyntax, `syntax error at or near "FROM"`))
	}
	if p.skipTo("from") {
		source = p.relation()
		p.columns, rest = source.columns, p.at
	}
	p.at = list
	targets := p.targets()
	if rest > 0 {
		p.expect("from")
		p.at = rest
	}
	matches, counts := p.where(), p.counts
	sorted, limit := p.orderBy(), math.MaxInt
	if p.accept("limit") {
		limit, _ = strconv.Atoi(p.take(number))
	}
	return plan{tag: "SELECT #", columns: describe(targets), run: func() ([][]string, error) {
		rows, err := source.scan()
		if err != nil {
			return nil, err
		}
		if rows, err = filter(rows, matches); err != nil {
			return nil, err
		}
		if slices.SortStableFunc(rows, sorted); counts {
			rows = []store.Row{{"count": strconv.Itoa(len(rows))}}
		}
		return project(targets, rows[:min(limit, len(rows))])
	}}
}

// skipTo passes over all up to a word outside parentheses, and reports whether it came.
func (p *parser) skipTo(keyword string) bool {
	for depth := 0; depth >= 0 && p.peek().kind != end; {
		switch {
		case depth == 0 && p.accept(keyword):
			return true
		case p.accept("("):
			depth++
		case p.accept(")"):
			depth--
		default:
			p.at++
		}
	}
	return false
}

func (p *parser) targets() (targets []expression) {
	p.list(func() {
		if p.accept("*") {
			for _, column := range p.columns {
				targets = append(targets, columnOf(column))
			}
			return
		}
		e := p.expression()
		if p.accept("as") {
			e.Name = p.name()
		}
		targets = append(targets, e)
	})
	return targets
}

func describe(targets []expression) (columns []store.Column) {
	for _, e := range targets {
		columns = append(columns, store.Column{Name: cmp.Or(e.Name, "?column?"), Type: cmp.Or(e.Type, pgtype.TextOID)})
	}
	return columns
}

func project(targets []expression, rows []store.Row) (results [][]string, err error) {
	results = make([][]string, len(rows))
	for i, row := range rows {
		if results[i], err = evalAll(targets, row); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (p *parser) where() expression {
	if p.accept("where") {
		return p.cast(p.expression(), pgtype.BoolOID)
	}
	return constant(pgtype.BoolOID, "t")
}

func filter(rows []store.Row, matches expression) (kept []store.Row, err error) {
	for _, row := range rows {
		match, err := matches.eval(row)
		if err != nil {
			return nil, err
		}
		if match == "t" {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

func (p *parser) orderBy() func(a, b store.Row) int {
	if !p.accept("order by") {
		return func(_, _ store.Row) int { return 0 }
	}
	key, sign := p.column(p.name()), 1
	if p.oneOf("asc", "desc") == "desc" {
		sign = -1
	}
	return func(a, b store.Row) int { return sign * order(key.Type, a[key.Name], b[key.Name]) }
}

// subquery parses what follows "(SELECT". It may not name the columns of the query around it.
func (p *parser) subquery(exists bool) expression {
	inner, oid := p.selection(), uint32(pgtype.BoolOID)
	if p.expect(")"); !exists && p.err == nil {
		oid = inner.columns[0].Type
	}
	return lenient(oid, func([]string) (string, error) {
		switch rows, err := inner.run(); {
		case err != nil || exists:
			return truth(len(rows) > 0), err
		case len(rows) == 0:
			return null, nil
		case len(rows) > 1 || len(rows[0]) > 1:
			return "", refuse(badSyntax, "more than one value returned by a subquery used as an expression")
		default:
			return rows[0][0], nil
		}
	})
}

func (p *parser) relation() relation {
	start := p.at
	p.accept("pg_catalog .")
	name := p.name()
	if p.accept("(") {
		f, arguments := p.function(name)
		return relation{f.describe(name), func() ([]store.Row, error) { return f.rows(p.session, name, arguments) }}
	}
	if view, found := views[name]; found {
		return relation{view.describe(name), func() ([]store.Row, error) { return view.rows(p.session, name, nil) }}
	}
	p.at = start
	key, table := p.table()
	if p.hidesRows(table) {
		return relation{table.Columns, func() ([]store.Row, error) { return nil, nil }}
	}
	return relation{table.Columns, func() ([]store.Row, error) { return p.scan(key), nil }}
}

// function parses the arguments of a call.
func (p *parser) function(name string) (function, []expression) {
	arguments := p.arguments()
	f, found := functions[name]
	types := strings.Fields(f.arguments)
	switch {
	case !found && !slices.Contains(postgresOnly, name):
		p.fail(notModelled("the function " + name))
	case !found || len(types) != len(arguments):
		p.fail(refuse(noFunction, fmt.Sprintf("function %s with %d arguments does not exist", name, len(arguments))))
	default:
		for i, argument := range arguments {
			arguments[i] = p.cast(argument, typeOIDs[types[i]])
		}
	}
	return f, arguments
}

func (p *parser) arguments() (arguments []expression) {
	if !p.accept(")") {
		p.list(func() { arguments = append(arguments, p.expression()) })
		p.expect(")")
	}
	return arguments
}

// call parses a function within an expression, where several columns make one record.
func (p *parser) call(name string) expression {
	if name == "coalesce" {
		return p.coalesce()
	}
	f, arguments := p.function(name)
	columns, oid := f.describe(name), uint32(pgtype.RecordOID)
	if len(columns) == 1 {
		oid = columns[0].Type
	}
	e := lenient(oid, func(values []string) (string, error) {
		rows, err := f.apply(p.session, name, values)
		if err != nil || len(rows) != 1 {
			return "", cmp.Or(err, notModelled("a set of rows from "+name+" outside FROM"))
		}
		if oid != pgtype.RecordOID {
			return rows[0][columns[0].Name], nil
		}
		var fields []string
		for _, column := range columns {
			fields = append(fields, strings.Trim(rows[0][column.Name], null))
		}
		return "(" + strings.Join(fields, ",") + ")", nil
	}, arguments...)
	e.Name = name
	return e
}

func (p *parser) coalesce() expression {
	arguments, oid := p.arguments(), uint32(0)
	for _, argument := range arguments {
		oid = cmp.Or(oid, argument.Type)
	}
	return lenient(oid, func(values []string) (string, error) {
		return append(slices.DeleteFunc(values, func(value string) bool { return value == null }), null)[0], nil
	}, arguments...)
}

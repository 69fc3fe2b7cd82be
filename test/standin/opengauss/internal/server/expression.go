package server

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

const (
	null    = store.Null
	voidOID = 2278
)

var typeOIDs = map[string]uint32{
	"bool": pgtype.BoolOID, "boolean": pgtype.BoolOID, "smallint": pgtype.Int2OID, "int": pgtype.Int4OID,
	"int4": pgtype.Int4OID, "integer": pgtype.Int4OID, "int8": pgtype.Int8OID, "bigint": pgtype.Int8OID,
	"numeric": pgtype.NumericOID, "float8": pgtype.Float8OID, "oid": pgtype.OIDOID, "xid": pgtype.XIDOID,
	"text": pgtype.TextOID, "varchar": pgtype.VarcharOID, "name": pgtype.NameOID, "inet": pgtype.InetOID,
	"timestamptz": pgtype.TimestamptzOID, "void": voidOID,
}

func isInteger(oid uint32) bool {
	return oid == pgtype.Int2OID || oid == pgtype.Int4OID || oid == pgtype.Int8OID || oid == pgtype.OIDOID
}

func isNumber(oid uint32) bool {
	return isInteger(oid) || oid == pgtype.NumericOID || oid == pgtype.Float8OID
}

// An expression computes a value, as text. Its type is 0 for a literal or a parameter that has none yet.
type expression struct {
	store.Column
	eval func(row store.Row) (string, error)
	// parameter is its number, if it is one.
	parameter int
}

func constant(oid uint32, value string) expression {
	return expression{Column: store.Column{Type: oid}, eval: func(store.Row) (string, error) { return value, nil }}
}

func evalAll(expressions []expression, row store.Row) (values []string, err error) {
	values = make([]string, len(expressions))
	for i, e := range expressions {
		if values[i], err = e.eval(row); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// lenient combines expressions. The function sees NULLs.
func lenient(oid uint32, compute func(values []string) (string, error), operands ...expression) expression {
	return expression{Column: store.Column{Type: oid}, eval: func(row store.Row) (string, error) {
		values, err := evalAll(operands, row)
		if err != nil {
			return "", err
		}
		return compute(values)
	}}
}

// strict combines expressions into one that is NULL if any of them is.
func strict(oid uint32, compute func(values []string) (string, error), operands ...expression) expression {
	return lenient(oid, func(values []string) (string, error) {
		if slices.Contains(values, null) {
			return null, nil
		}
		return compute(values)
	}, operands...)
}

func truth(b bool) string { return map[bool]string{true: "t", false: "f"}[b] }

func onOff(b bool) string { return map[bool]string{true: "on", false: "off"}[b] }

func (p *parser) cast(e expression, oid uint32) expression {
	if e.parameter > 0 && e.Type == 0 {
		p.types[e.parameter-1] = oid
	}
	converted := strict(oid, func(v []string) (string, error) { return convert(v[0], e.Type, oid) }, e)
	converted.Name = e.Name
	return converted
}

func convert(value string, from, to uint32) (string, error) {
	ok := true
	switch {
	case from == to:
	case from == pgtype.BoolOID && isNumber(to):
		value = map[string]string{"t": "1", "f": "0"}[value]
	case from == pgtype.BoolOID:
		value = strconv.FormatBool(value == "t")
	case to == pgtype.BoolOID:
		b, valid := settings.ParseBool(value)
		value, ok = truth(b), valid
	case isInteger(to):
		_, err := strconv.ParseInt(value, 10, map[uint32]int{pgtype.Int2OID: 16, pgtype.Int4OID: 32}[to])
		ok = err == nil
	case isNumber(to):
		_, ok = new(big.Rat).SetString(value)
	}
	if !ok {
		return "", refuse(badText, fmt.Sprintf("invalid input syntax for type %d: %q", to, value))
	}
	return value, nil
}

func (p *parser) expression() expression {
	return p.chain("or", "t", func() expression { return p.chain("and", "f", p.negation) })
}

// chain parses operands of AND or OR, of which one that is decisive gives the result.
func (p *parser) chain(operator, decisive string, operand func() expression) expression {
	e := operand()
	for p.accept(operator) {
		e = p.logic(decisive, e, operand())
	}
	return e
}

func (p *parser) logic(decisive string, a, b expression) expression {
	return lenient(pgtype.BoolOID, func(v []string) (string, error) {
		if v[0] == decisive || v[0] == null && v[1] != decisive {
			return v[0], nil
		}
		return v[1], nil
	}, p.cast(a, pgtype.BoolOID), p.cast(b, pgtype.BoolOID))
}

func (p *parser) negation() expression {
	if p.accept("not") {
		return p.compare("=", p.negation(), constant(pgtype.BoolOID, "f"))
	}
	e := p.sum()
	switch operator := p.oneOf("=", "<>", "!=", "<=", ">=", "<", ">", "is null", "is not null", "between", "in ("); operator {
	case "":
		return e
	case "is null", "is not null":
		return lenient(pgtype.BoolOID, func(v []string) (string, error) { return truth(v[0] == null == (operator == "is null")), nil }, e)
	case "between":
		low := p.compare(">=", e, p.sum())
		p.expect("and")
		return p.logic("f", low, p.compare("<=", e, p.sum()))
	case "in (":
		found := constant(pgtype.BoolOID, "f")
		p.list(func() { found = p.logic("t", found, p.compare("=", e, p.sum())) })
		p.expect(")")
		return found
	default:
		return p.compare(strings.Replace(operator, "!=", "<>", 1), e, p.sum())
	}
}

func (p *parser) compare(operator string, a, b expression) expression {
	oid := cmp.Or(a.Type, b.Type, pgtype.TextOID)
	if a.Type != 0 && b.Type != 0 && (isNumber(a.Type) || isNumber(b.Type)) {
		oid = pgtype.NumericOID
	}
	return strict(pgtype.BoolOID, func(v []string) (string, error) {
		return truth(strings.Contains(operator, []string{"<", "=", ">"}[1+order(oid, v[0], v[1])])), nil
	}, p.cast(a, oid), p.cast(b, oid))
}

func order(oid uint32, a, b string) int {
	if !isNumber(oid) {
		return strings.Compare(a, b)
	}
	return rational(a).Cmp(rational(b))
}

func rational(number string) *big.Rat {
	if r, ok := new(big.Rat).SetString(number); ok {
		return r
	}
	return new(big.Rat)
}

func (p *parser) sum() expression {
	for e := p.term(); ; {
		switch operator := p.oneOf("+", "-", "||"); operator {
		case "":
			return e
		case "||":
			e = strict(pgtype.TextOID, func(v []string) (string, error) { return v[0] + v[1], nil },
				p.cast(e, pgtype.TextOID), p.cast(p.term(), pgtype.TextOID))
		default:
			e = strict(pgtype.Int8OID, func(v []string) (string, error) {
				if operator == "-" {
					return new(big.Rat).Sub(rational(v[0]), rational(v[1])).RatString(), nil
				}
				return new(big.Rat).Add(rational(v[0]), rational(v[1])).RatString(), nil
			}, p.cast(e, pgtype.Int8OID), p.cast(p.term(), pgtype.Int8OID))
		}
	}
}

func (p *parser) term() expression {
	e := p.atom()
	for p.accept("::") {
		if p.accept("regclass") {
			e = p.regclass(e)
		} else {
			e = p.cast(e, p.typeName())
		}
	}
	return e
}

func (p *parser) typeName() uint32 {
	name := p.name()
	switch {
	case name == "pg_lsn":
		p.fail(refuse(noObject, `type "pg_lsn" does not exist`))
	case typeOIDs[name] == 0:
		p.fail(notModelled("the type " + name))
	}
	return typeOIDs[name]
}

func (p *parser) atom() expression {
	switch t := p.peek(); {
	case t.kind == number:
		return numberOf(p.take(number))
	case p.accept("-"):
		return numberOf("-" + p.take(number))
	case t.kind == literal:
		return constant(0, p.text(p.take(literal)))
	case t.kind == parameter:
		return p.parameter()
	case p.accept("null"):
		return constant(0, null)
	case p.accept("true") || p.accept("false"):
		return constant(pgtype.BoolOID, t.text[:1])
	case p.oneOf("user", "current_user") != "":
		return constant(pgtype.NameOID, p.current)
	case p.accept("session_user"):
		return constant(pgtype.NameOID, p.user)
	case p.accept("count ( * )"):
		p.counts = true
		return columnOf(store.Column{Name: "count", Type: pgtype.Int8OID})
	case p.accept("exists ( select"):
		return p.subquery(true)
	case p.accept("( select"):
		return p.subquery(false)
	case p.accept("("):
		defer p.expect(")")
		return p.expression()
	}
	p.accept("pg_catalog .")
	name := p.name()
	if p.accept("(") {
		return p.call(name)
	}
	return columnOf(p.column(name))
}

func numberOf(text string) expression {
	if _, err := strconv.ParseInt(text, 10, 32); err == nil {
		return constant(pgtype.Int4OID, text)
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return constant(pgtype.Int8OID, text)
	}
	return constant(pgtype.NumericOID, text)
}

// text makes NULL of an empty string, as a database does that is compatible with Oracle.
func (p *parser) text(value string) string {
	if value == "" && p.db().Compatibility == "A" {
		return null
	}
	return value
}

func (p *parser) parameter() expression {
	n, _ := strconv.Atoi(p.take(parameter))
	if n < 1 || n > math.MaxUint16 {
		p.unexpected()
		return constant(0, null)
	}
	p.types = append(p.types, make([]uint32, max(0, n-len(p.types)))...)
	return expression{Column: store.Column{Type: p.types[n-1]}, parameter: n, eval: func(store.Row) (string, error) {
		if n > len(p.values) {
			return "", refuse(badSyntax, "there is no parameter $"+strconv.Itoa(n))
		}
		return p.text(p.values[n-1]), nil
	}}
}

func (p *parser) column(name string) store.Column {
	if i := slices.IndexFunc(p.columns, func(column store.Column) bool { return column.Name == name }); i >= 0 {
		return p.columns[i]
	}
	if next := p.peek(); next.text == "." || next.kind == literal || slices.Contains([]string{"case", "array", "distinct"}, name) {
		p.fail(notModelled("the SQL at or near " + strconv.Quote(name)))
	}
	p.fail(refuse(noColumn, fmt.Sprintf("column %q does not exist", name)))
	return store.Column{}
}

func columnOf(column store.Column) expression {
	return expression{Column: column, eval: func(row store.Row) (string, error) {
		if value, found := row[column.Name]; found {
			return value, nil
		}
		return "", notModelled("the column " + column.Name + " here")
	}}
}

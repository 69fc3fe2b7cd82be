package server

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// A statement has been parsed once, to learn its types. It is planned again each time that it runs.
type statement struct {
	text    string
	types   []uint32 // of its parameters
	columns []store.Column
}

type portal struct {
	statement
	values  []string
	formats []int16
}

var codecs = pgtype.NewMap()

func (c *session) handle(message pgproto3.FrontendMessage) error {
	switch message := message.(type) {
	case *pgproto3.Query:
		return c.simpleQuery(message.String)
	case *pgproto3.Parse:
		return c.parse(message)
	case *pgproto3.Bind:
		return c.bind(message)
	case *pgproto3.Describe:
		described := c.portals[message.Name]
		if message.ObjectType == 'S' {
			described = portal{statement: c.statements[message.Name]}
			c.backend.Send(&pgproto3.ParameterDescription{ParameterOIDs: described.types})
		}
		c.backend.Send(described.description())
	case *pgproto3.Execute:
		bound := c.portals[message.Portal]
		c.query, c.queryStart = bound.text, time.Now()
		p := c.newParser(split(bound.text)[0])
		p.types, p.values = bound.types, bound.values
		return c.execute(p, bound.formats, false, false)
	case *pgproto3.Close:
		if message.ObjectType == 'S' {
			delete(c.statements, message.Name)
		}
		c.backend.Send(&pgproto3.CloseComplete{})
	case *pgproto3.Sync, *pgproto3.Flush:
	default:
		return notModelled(fmt.Sprintf("the message %T", message))
	}
	return nil
}

func (c *session) simpleQuery(text string) error {
	c.query, c.queryStart = text, time.Now()
	statements := split(text)
	for i, tokens := range statements {
		p := c.newParser(tokens)
		p.alone = len(statements) == 1
		if err := c.execute(p, nil, true, i == len(statements)-1); err != nil {
			return err
		}
	}
	return nil
}

func (c *session) parse(message *pgproto3.Parse) error {
	statements := split(message.Query)
	if len(statements) > 1 {
		return refuse(badSyntax, "cannot insert multiple commands into a prepared statement")
	}
	p := c.newParser(statements[0])
	p.types = slices.Clone(message.ParameterOIDs)
	plan := p.statement()
	if p.err != nil {
		return p.err
	}
	for i, oid := range p.types {
		p.types[i] = cmp.Or(oid, pgtype.TextOID)
	}
	c.statements[message.Name] = statement{message.Query, p.types, plan.columns}
	c.backend.Send(&pgproto3.ParseComplete{})
	return nil
}

func (c *session) bind(message *pgproto3.Bind) error {
	prepared, found := c.statements[message.PreparedStatement]
	if !found || len(message.Parameters) != len(prepared.types) {
		return refuse(badProtocol, fmt.Sprintf("bind message does not fit prepared statement %q", message.PreparedStatement))
	}
	bound := portal{statement: prepared, formats: slices.Clone(message.ResultFormatCodes)}
	for i, value := range message.Parameters {
		text, err := recode(prepared.types[i], formatOf(message.ParameterFormatCodes, i), pgtype.TextFormatCode, value)
		if err != nil {
			return err
		}
		if value == nil {
			text = []byte(null)
		}
		bound.values = append(bound.values, string(text))
	}
	c.portals[message.DestinationPortal] = bound
	c.backend.Send(&pgproto3.BindComplete{})
	return nil
}

// execute runs a statement. The last of a simple query commits before the client hears of its success.
func (c *session) execute(p *parser, formats []int16, describe, last bool) error {
	if len(p.tokens) == 0 {
		c.backend.Send(&pgproto3.EmptyQueryResponse{})
		return nil
	}
	plan := p.statement()
	if p.err != nil {
		return p.err
	}
	rows, err := plan.run()
	if err == nil && last && c.status == 'I' {
		err = c.commit()
	}
	if err != nil {
		return err
	}
	if describe && plan.columns != nil {
		c.backend.Send(portal{statement: statement{columns: plan.columns}}.description())
	}
	for _, row := range rows {
		if err := c.sendRow(plan.columns, formats, row); err != nil {
			return err
		}
	}
	c.backend.Send(&pgproto3.CommandComplete{CommandTag: []byte(strings.Replace(plan.tag, "#", strconv.Itoa(len(rows)), 1))})
	return nil
}

func (c *session) sendRow(columns []store.Column, formats []int16, row []string) (err error) {
	values := make([][]byte, len(columns))
	for i, column := range columns {
		if row[i] != null {
			if values[i], err = recode(column.Type, pgtype.TextFormatCode, formatOf(formats, i), []byte(row[i])); err != nil {
				return err
			}
		}
	}
	if columns != nil {
		c.backend.Send(&pgproto3.DataRow{Values: values})
	}
	return nil
}

func (p portal) description() pgproto3.BackendMessage {
	if p.columns == nil {
		return &pgproto3.NoData{}
	}
	fields := make([]pgproto3.FieldDescription, len(p.columns))
	for i, column := range p.columns {
		fields[i] = pgproto3.FieldDescription{
			Name: []byte(column.Name), DataTypeOID: column.Type, DataTypeSize: -1, TypeModifier: -1, Format: formatOf(p.formats, i),
		}
	}
	return &pgproto3.RowDescription{Fields: fields}
}

func formatOf(formats []int16, i int) int16 {
	if len(formats) == 0 {
		return pgtype.TextFormatCode
	}
	return formats[min(i, len(formats)-1)]
}

// recode turns a value from text to binary, or back.
func recode(oid uint32, from, to int16, value []byte) ([]byte, error) {
	if from == to || value == nil || oid == voidOID {
		return value, nil
	}
	known, found := codecs.TypeForOID(oid)
	if !found || oid == pgtype.XIDOID { // An xid has eight bytes in openGauss, where drivers expect four.
		return nil, notModelled(fmt.Sprintf("the binary form of type %d", oid))
	}
	decoded, err := known.Codec.DecodeValue(codecs, oid, from, value)
	if err == nil {
		value, err = codecs.Encode(oid, to, decoded, []byte{})
	}
	if err != nil {
		return nil, notModelled(fmt.Sprintf("the binary form of type %d: %v", oid, err))
	}
	return value, nil
}

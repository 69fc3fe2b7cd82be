package main

import (
	"fmt"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"
)

// conversePostgreSQL serves the openGauss frontend too.
func (p *proxy) conversePostgreSQL(conn net.Conn) {
	backend := pgproto3.NewBackend(conn, conn)
	report := func(severity string, err error) {
		e := asSQLError(err)
		response := &pgproto3.ErrorResponse{Severity: severity, SeverityUnlocalized: severity, Code: e.state, Message: e.message}
		if e.state == "HY000" {
			response.Code = "58000"
		}
		backend.Send(response)
	}
	s := &session{proxy: p}
	if err := s.logInPostgreSQL(conn, backend); err != nil {
		report("FATAL", err)
		_ = backend.Flush() // The connection ends either way.
		return
	}
	p.welcome(backend)
	for backend.Flush() == nil {
		message, err := backend.Receive()
		if err != nil {
			return
		}
		switch message := message.(type) {
		case *pgproto3.Terminate:
			return
		case *pgproto3.Query:
			err = s.queryPostgreSQL(backend, message.String)
		case *pgproto3.Sync:
			// Without a storage unit, the real proxy cannot describe a statement either.
			err = notPlayed("the extended query protocol")
		default:
			continue
		}
		if err != nil {
			report("ERROR", err)
		}
		backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
	}
}

func (p *proxy) welcome(backend *pgproto3.Backend) {
	backend.Send(&pgproto3.AuthenticationOk{})
	version := "9.2.4"
	if p.frontend == "PostgreSQL" {
		version = "12.3"
		backend.Send(&pgproto3.ParameterStatus{Name: "standard_conforming_strings", Value: "on"})
	}
	backend.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: version + "-ShardingSphere-Proxy " + string(p.release)})
	backend.Send(&pgproto3.ParameterStatus{Name: "client_encoding", Value: "UTF8"})
	backend.Send(&pgproto3.ParameterStatus{Name: "server_encoding", Value: "UTF8"})
	backend.Send(&pgproto3.ParameterStatus{Name: "integer_datetimes", Value: "on"})
	backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
}

func (s *session) queryPostgreSQL(backend *pgproto3.Backend, sql string) error {
	const char = 18 // The type for one byte, however long the value is.
	for _, r := range routes {
		if groups := r.pattern.FindStringSubmatch(sql); groups != nil {
			return s.relay(backend, r, groups[1:])
		}
	}
	columns, rows, err := s.execute(sql)
	if err != nil {
		return err
	}
	if columns == nil {
		backend.Send(&pgproto3.CommandComplete{CommandTag: []byte("SUCCESS")})
		return nil
	}
	var description pgproto3.RowDescription
	for _, name := range columns {
		description.Fields = append(description.Fields, pgproto3.FieldDescription{Name: []byte(name), DataTypeOID: char, TypeModifier: -1})
	}
	backend.Send(&description)
	for _, values := range rows {
		backend.Send(&pgproto3.DataRow{Values: values})
	}
	backend.Send(&pgproto3.CommandComplete{CommandTag: fmt.Append(nil, "SELECT ", len(rows))})
	return nil
}

// relay answers with what the shards gave.
func (s *session) relay(backend *pgproto3.Backend, r route, groups []string) error {
	results, err := r.run(s, groups)
	if err != nil {
		return err
	}
	tag := results[0].CommandTag
	if !tag.Select() {
		backend.Send(&pgproto3.CommandComplete{CommandTag: []byte(tag.String())})
		return nil
	}
	var description pgproto3.RowDescription
	for _, field := range results[0].FieldDescriptions {
		description.Fields = append(description.Fields, pgproto3.FieldDescription{Name: []byte(field.Name), DataTypeOID: field.DataTypeOID, TypeModifier: -1})
	}
	backend.Send(&description)
	count := 0
	for _, result := range results {
		for _, values := range result.Rows {
			backend.Send(&pgproto3.DataRow{Values: values})
		}
		count += len(result.Rows)
	}
	backend.Send(&pgproto3.CommandComplete{CommandTag: fmt.Append(nil, "SELECT ", count)})
	return nil
}

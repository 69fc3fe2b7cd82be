package main

import (
	"net"

	"github.com/jackc/pgx/v5/pgproto3"
)

// A postgresSession is a connection to the PostgreSQL or the openGauss frontend.
type postgresSession struct {
	*pgproto3.Backend
	proxy             *proxy
	prepared, portals map[string]query
}

func (p *proxy) conversePostgreSQL(conn net.Conn) {
	s := postgresSession{pgproto3.NewBackend(conn, conn), p, map[string]query{}, map[string]query{}}
	if err := p.logInPostgreSQL(conn, s.Backend); err != nil {
		s.report("FATAL", err)
		_ = s.Flush() // The connection ends either way.
		return
	}
	s.Send(&pgproto3.AuthenticationOk{})
	version := "12.3"
	if p.frontend == "openGauss" {
		version = "9.2.4"
	} else {
		s.Send(&pgproto3.ParameterStatus{Name: "standard_conforming_strings", Value: "on"})
	}
	s.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: version + "-ShardingSphere-Proxy " + string(p.release)})
	s.Send(&pgproto3.ParameterStatus{Name: "client_encoding", Value: "UTF8"})
	s.Send(&pgproto3.ParameterStatus{Name: "server_encoding", Value: "UTF8"})
	s.Send(&pgproto3.ParameterStatus{Name: "integer_datetimes", Value: "on"})
	s.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})

	for failed := false; s.Flush() == nil; {
		message, err := s.Receive()
		if _, done := message.(*pgproto3.Terminate); done || err != nil {
			return
		}
		if !failed { // After an error, all up to the next Sync is skipped.
			if err := s.handle(message); err != nil {
				s.report("ERROR", err)
				failed = true
			}
		}
		switch message.(type) {
		case *pgproto3.Query, *pgproto3.Sync:
			s.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			failed = false
		}
	}
}

func (s postgresSession) report(severity string, err error) {
	e := asSQLError(err)
	response := &pgproto3.ErrorResponse{Severity: severity, SeverityUnlocalized: severity, Code: e.state, Message: e.message}
	if e.state == "HY000" {
		response.Code = "58000"
	}
	s.Send(response)
}

func (s postgresSession) handle(message pgproto3.FrontendMessage) error {
	switch m := message.(type) {
	case *pgproto3.Query:
		q, err := parse(m.String)
		if err != nil {
			return err
		}
		if q.columns != nil {
			s.describe(q)
		}
		return s.run(q)
	case *pgproto3.Parse:
		q, err := parse(m.Query)
		if err != nil {
			return err
		}
		s.prepared[m.Name] = q
		s.Send(&pgproto3.ParseComplete{})
	case *pgproto3.Bind:
		s.portals[m.DestinationPortal] = s.prepared[m.PreparedStatement]
		s.Send(&pgproto3.BindComplete{})
	case *pgproto3.Describe:
		if m.ObjectType == 'P' {
			s.describe(s.portals[m.Name])
		} else {
			s.Send(&pgproto3.ParameterDescription{})
			s.describe(s.prepared[m.Name])
		}
	case *pgproto3.Execute:
		if s.portals[m.Portal].run == nil {
			return &sqlError{state: "34000", message: "the portal does not exist"}
		}
		return s.run(s.portals[m.Portal])
	case *pgproto3.Close:
		s.Send(&pgproto3.CloseComplete{})
	}
	return nil
}

func (s postgresSession) describe(q query) {
	const varchar = 1043
	if q.columns == nil {
		s.Send(&pgproto3.NoData{})
		return
	}
	var description pgproto3.RowDescription
	for _, name := range q.columns {
		description.Fields = append(description.Fields, pgproto3.FieldDescription{Name: []byte(name), DataTypeOID: varchar, DataTypeSize: -1, TypeModifier: -1})
	}
	s.Send(&description)
}

func (s postgresSession) run(q query) error {
	rows, err := s.proxy.execute(q)
	if err != nil {
		return err
	}
	for _, values := range rows {
		s.Send(&pgproto3.DataRow{Values: values})
	}
	s.Send(&pgproto3.CommandComplete{})
	return nil
}

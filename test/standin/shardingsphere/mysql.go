package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"net"
	"slices"

	"github.com/dbwright/dbwright/test/standin/internal/mysqlwire"
)

const (
	nativePlugin  = "mysql_native_password"
	cachingPlugin = "caching_sha2_password"
)

func (p *proxy) converseMySQL(conn net.Conn) {
	s, wire := &session{proxy: p}, &mysqlwire.Session{Conn: conn}
	report := func(err error) {
		e := asSQLError(err)
		wire.Fail(e.code, e.state, e.message)
	}
	if err := s.logInMySQL(wire); err != nil {
		report(err)
		return
	}
	wire.Succeed(0)
	for {
		command, err := wire.Receive()
		switch {
		case err != nil || len(command) == 0 || command[0] == mysqlwire.Quit:
			return
		case command[0] == mysqlwire.Ping:
			wire.Succeed(0)
		case command[0] != mysqlwire.Query:
			report(notPlayed(fmt.Sprint("the command ", command[0])))
		default:
			if err := s.queryMySQL(wire, string(command[1:])); err != nil {
				report(err)
			}
		}
	}
}

func (s *session) queryMySQL(wire *mysqlwire.Session, sql string) error {
	columns, rows, err := s.execute(sql)
	if err == nil && columns == nil {
		wire.Succeed(0)
	} else if err == nil {
		wire.Answer(columns, rows)
	}
	return err
}

type mysqlLogin struct {
	name, database, plugin string
	proof                  []byte
}

func readMySQLLogin(wire *mysqlwire.Session) (l mysqlLogin, ok bool) {
	packet, err := wire.Receive()
	if err != nil || len(packet) < mysqlwire.FixedLogin {
		return l, false
	}
	capabilities, rest := binary.LittleEndian.Uint32(packet), packet[mysqlwire.FixedLogin:]
	word := func() string {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte{0})
		return string(before)
	}
	if l.name = word(); len(rest) == 0 || len(rest) <= int(rest[0]) {
		return l, false
	}
	end := 1 + int(rest[0])
	l.proof, rest, l.plugin = rest[1:end], rest[end:], nativePlugin
	if capabilities&mysqlwire.WithDatabase != 0 {
		l.database = word()
	}
	if capabilities&mysqlwire.WithPlugins != 0 {
		l.plugin = word()
	}
	return l, true
}

func (s *session) logInMySQL(wire *mysqlwire.Session) error {
	seed, offered := []byte(rand.Text()[:20]), nativePlugin
	if s.release >= v552 {
		offered = cachingPlugin
	}
	wire.Greet("5.7.22-ShardingSphere-Proxy "+string(s.release), seed, offered)
	l, ok := readMySQLLogin(wire)
	if !ok {
		return &sqlError{1043, "08S01", "Bad handshake"}
	}
	if s.lacksDatabase(l.database) {
		return &sqlError{1049, "42000", fmt.Sprintf("Unknown database '%s'", l.database)}
	}
	host, _, _ := net.SplitHostPort(wire.Conn.RemoteAddr().String())
	rule := s.authority()
	u, known := rule.find(l.name, host)
	plugin, proof := nativePlugin, mysqlwire.Scramble(u.Password, seed)
	if method := rule.method(u); method == "CLEAR_TEXT" {
		plugin, proof = "mysql_clear_password", []byte(u.Password+"\x00")
	} else if method == "CACHING_SHA2_PASSWORD" && s.release >= v552 {
		once := sha256.Sum256([]byte(u.Password))
		twice := sha256.Sum256(once[:])
		mask := sha256.Sum256(slices.Concat(twice[:], seed))
		subtle.XORBytes(mask[:], mask[:], once[:])
		plugin, proof = cachingPlugin, mask[:]
	}
	if l.plugin != plugin || len(l.proof) == 0 && s.release >= v552 {
		wire.Send([]byte("\xfe"+plugin+"\x00"), seed, []byte{0})
		var err error
		if l.proof, err = wire.Receive(); err != nil {
			return err
		}
	}
	// A user without a password gets in with any.
	if !known || u.Password != "" && !bytes.Equal(l.proof, proof) {
		using := "YES"
		if len(l.proof) == 0 {
			using = "NO"
		}
		return &sqlError{1045, "28000", fmt.Sprintf("Access denied for user '%s'@'%s' (using password: %s)", l.name, host, using)}
	}
	if !rule.permits(u, l.database) {
		return &sqlError{1044, "42000", fmt.Sprintf("Access denied for user '%s'@'%s' to database '%s'", l.name, host, l.database)}
	}
	s.database = l.database
	return nil
}

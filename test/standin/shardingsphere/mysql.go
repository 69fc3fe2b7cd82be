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
	s := &mysqlwire.Session{Conn: conn}
	report := func(err error) {
		e := asSQLError(err)
		s.Fail(e.code, e.state, e.message)
	}
	if err := p.logInMySQL(s); err != nil {
		report(err)
		return
	}
	s.Succeed(0)
	for {
		command, err := s.Receive()
		switch {
		case err != nil || len(command) == 0 || command[0] == mysqlwire.Quit:
			return
		case command[0] == mysqlwire.Ping:
			s.Succeed(0)
		case command[0] != mysqlwire.Query:
			report(notPlayed(fmt.Sprint("the command ", command[0])))
		default:
			if err := p.queryMySQL(s, string(command[1:])); err != nil {
				report(err)
			}
		}
	}
}

func (p *proxy) queryMySQL(s *mysqlwire.Session, sql string) error {
	q, err := parse(sql)
	if err != nil {
		return err
	}
	rows, err := p.execute(q)
	if err == nil && q.columns == nil {
		s.Succeed(0)
	} else if err == nil {
		s.Answer(q.columns, rows)
	}
	return err
}

type mysqlLogin struct {
	name, database, plugin string
	proof                  []byte
}

func readMySQLLogin(s *mysqlwire.Session) (l mysqlLogin, ok bool) {
	packet, err := s.Receive()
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

func (p *proxy) logInMySQL(s *mysqlwire.Session) error {
	seed, offered := []byte(rand.Text()[:20]), nativePlugin
	if p.release >= v552 {
		offered = cachingPlugin
	}
	s.Greet("5.7.22-ShardingSphere-Proxy "+string(p.release), seed, offered)
	l, ok := readMySQLLogin(s)
	if !ok {
		return &sqlError{1043, "08S01", "Bad handshake"}
	}
	if p.lacksDatabase(l.database) {
		return &sqlError{1049, "42000", fmt.Sprintf("Unknown database '%s'", l.database)}
	}
	host, _, _ := net.SplitHostPort(s.Conn.RemoteAddr().String())
	rule := p.authority()
	u, known := rule.find(l.name, host)
	plugin, proof := nativePlugin, mysqlwire.Scramble(u.Password, seed)
	if method := rule.method(u); method == "CLEAR_TEXT" {
		plugin, proof = "mysql_clear_password", []byte(u.Password+"\x00")
	} else if method == "CACHING_SHA2_PASSWORD" && p.release >= v552 {
		once := sha256.Sum256([]byte(u.Password))
		twice := sha256.Sum256(once[:])
		mask := sha256.Sum256(slices.Concat(twice[:], seed))
		subtle.XORBytes(mask[:], mask[:], once[:])
		plugin, proof = cachingPlugin, mask[:]
	}
	if l.plugin != plugin || len(l.proof) == 0 && p.release >= v552 {
		s.Send([]byte("\xfe"+plugin+"\x00"), seed, []byte{0})
		var err error
		if l.proof, err = s.Receive(); err != nil {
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
	return nil
}

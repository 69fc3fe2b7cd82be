package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/test/standin/internal/mysqlwire"
)

// session is the server's side of a MySQL connection.
type session struct{ mysqlwire.Session }

// authenticate plays mysql_native_password, the only method that Mycat has.
func (s *session) authenticate(user, password, schema string) error {
	seed := []byte(rand.Text()[:20])
	s.Greet("5.6.29-mycat-stand-in", seed, "")
	reply, err := s.Receive()
	if err != nil || len(reply) < mysqlwire.FixedLogin {
		return errors.New("bad handshake")
	}
	name, rest, _ := bytes.Cut(reply[mysqlwire.FixedLogin:], []byte{0})
	rest, proven := bytes.CutPrefix(rest, mysqlwire.Text(mysqlwire.Scramble(password, seed)))
	if string(name) != user || !proven {
		return fmt.Errorf("access denied for user %q", name)
	}
	if database, _, _ := bytes.Cut(rest, []byte{0}); reply[0]&mysqlwire.WithDatabase != 0 && string(database) != schema {
		return fmt.Errorf("unknown database %q", database)
	}
	return nil
}

func (s *session) fail(err error) {
	const unknownError = 1105
	s.Fail(unknownError, "HY000", err.Error())
}

func (s *session) answer(result *pgconn.Result) {
	if len(result.FieldDescriptions) == 0 {
		s.Succeed(result.CommandTag.RowsAffected())
		return
	}
	var columns []string
	for _, field := range result.FieldDescriptions {
		columns = append(columns, field.Name)
	}
	s.Answer(columns, result.Rows)
}

package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

// The MySQL protocol's commands and capabilities.
const (
	comQuit  = 1
	comQuery = 3
	comPing  = 14

	withDatabase = 1 << 3
	capabilities = 1 | withDatabase | 1<<9 | 1<<15 // Long passwords, protocol 4.1 and its scramble.
)

var (
	autocommit = []byte{2, 0}
	endOfRows  = slices.Concat([]byte{0xfe, 0, 0}, autocommit)
)

// session is the server's side of a MySQL connection. A write that fails shows at the next read.
type session struct {
	conn     net.Conn
	sequence byte
}

func (s *session) read() ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(s.conn, header[:]); err != nil {
		return nil, err
	}
	s.sequence = header[3] + 1
	payload := make([]byte, binary.LittleEndian.Uint32(header[:])&0xffffff)
	_, err := io.ReadFull(s.conn, payload)
	return payload, err
}

func (s *session) write(parts ...[]byte) {
	payload := slices.Concat(parts...)
	_, _ = s.conn.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(payload))|uint32(s.sequence)<<24), payload...))
	s.sequence++
}

// authenticate plays mysql_native_password, the only method that Mycat has.
func (s *session) authenticate(user, password, schema string) error {
	const fixedPart, utf8 = 32, 33
	seed := []byte(rand.Text()[:20])
	s.write([]byte("\x0a5.6.29-mycat-stand-in\x00\x01\x00\x00\x00"), seed[:8], []byte{0}, binary.LittleEndian.AppendUint16(nil, capabilities),
		[]byte{utf8}, autocommit, make([]byte, 13), seed[8:], []byte{0})
	reply, err := s.read()
	if err != nil || len(reply) < fixedPart {
		return errors.New("bad handshake")
	}
	name, rest, _ := bytes.Cut(reply[fixedPart:], []byte{0})
	rest, proven := bytes.CutPrefix(rest, text(scramble(password, seed)))
	if string(name) != user || !proven {
		return fmt.Errorf("access denied for user %q", name)
	}
	if database, _, _ := bytes.Cut(rest, []byte{0}); reply[0]&withDatabase != 0 && string(database) != schema {
		return fmt.Errorf("unknown database %q", database)
	}
	return nil
}

func scramble(password string, seed []byte) []byte {
	once := sha1.Sum([]byte(password))
	twice := sha1.Sum(once[:])
	mask := sha1.Sum(slices.Concat(seed, twice[:]))
	subtle.XORBytes(mask[:], mask[:], once[:])
	return mask[:]
}

func (s *session) succeed(affected int64) {
	s.write([]byte{0}, number(int(affected)), number(0), autocommit, []byte{0, 0})
}

func (s *session) fail(err error) {
	const unknownError = 1105
	s.write(binary.LittleEndian.AppendUint16([]byte{0xff}, unknownError), []byte("#HY000"+err.Error()))
}

// answer sends every column as text.
func (s *session) answer(result *pgconn.Result) {
	if len(result.FieldDescriptions) == 0 {
		s.succeed(result.CommandTag.RowsAffected())
		return
	}
	s.write(number(len(result.FieldDescriptions)))
	for _, field := range result.FieldDescriptions {
		s.write([]byte("\x03def\x00\x00\x00"), text([]byte(field.Name)), []byte("\x00\x0c\x21\x00\xff\xff\x00\x00\xfd\x00\x00\x00\x00\x00"))
	}
	s.write(endOfRows)
	for _, row := range result.Rows {
		var values [][]byte
		for _, value := range row {
			values = append(values, text(value))
		}
		s.write(values...)
	}
	s.write(endOfRows)
}

func number(n int) []byte {
	if n < 0xfb {
		return []byte{byte(n)}
	}
	return binary.LittleEndian.AppendUint64([]byte{0xfe}, uint64(n))
}

// text encodes a value along with its length. Nil is NULL.
func text(value []byte) []byte {
	if value == nil {
		return []byte{0xfb}
	}
	return append(number(len(value)), value...)
}

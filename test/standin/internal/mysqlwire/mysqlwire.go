// Package mysqlwire is the server's side of the MySQL protocol, as far as the stand-ins need it.
package mysqlwire

import (
	"crypto/sha1"
	"crypto/subtle"
	"encoding/binary"
	"io"
	"net"
	"slices"
)

// The commands, by their first byte.
const (
	Quit  = 1
	Query = 3
	Ping  = 14
)

// The capabilities.
const (
	WithDatabase = 1 << 3
	WithPlugins  = 1 << 19
	// Basics are long passwords, a database at login, and protocol 4.1 with its scramble.
	Basics = 1 | WithDatabase | 1<<9 | 1<<15
)

// FixedLogin is the length of what comes before the user's name in a client's first packet.
const FixedLogin = 32

var (
	autocommit = []byte{2, 0}
	endOfRows  = slices.Concat([]byte{0xfe, 0, 0}, autocommit)
)

// A Session is one connection. A write that fails shows at the next read.
type Session struct {
	Conn     net.Conn
	sequence byte
}

// Receive gives the payload of the next packet.
func (s *Session) Receive() ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(s.Conn, header[:]); err != nil {
		return nil, err
	}
	s.sequence = header[3] + 1
	payload := make([]byte, binary.LittleEndian.Uint32(header[:])&0xffffff)
	_, err := io.ReadFull(s.Conn, payload)
	return payload, err
}

// Send joins parts into one packet.
func (s *Session) Send(parts ...[]byte) {
	payload := slices.Concat(parts...)
	_, _ = s.Conn.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(payload))|uint32(s.sequence)<<24), payload...))
	s.sequence++
}

// Greet opens the conversation, with a seed of 20 bytes. A server from before plugins names none.
func (s *Session) Greet(version string, seed []byte, plugin string) {
	const utf8 = 33
	capabilities, seedLength := uint32(Basics), byte(0)
	if plugin != "" {
		capabilities, seedLength, plugin = Basics|WithPlugins, byte(len(seed)+1), plugin+"\x00"
	}
	flags := binary.LittleEndian.AppendUint32(nil, capabilities)
	s.Send([]byte("\x0a"+version+"\x00\x01\x00\x00\x00"), seed[:8], []byte{0}, flags[:2], []byte{utf8}, autocommit,
		flags[2:], []byte{seedLength}, make([]byte, 10), seed[8:], []byte("\x00"+plugin))
}

// Scramble is the proof of a password under mysql_native_password.
func Scramble(password string, seed []byte) []byte {
	once := sha1.Sum([]byte(password))
	twice := sha1.Sum(once[:])
	mask := sha1.Sum(slices.Concat(seed, twice[:]))
	subtle.XORBytes(mask[:], mask[:], once[:])
	return mask[:]
}

// Succeed sends an OK packet.
func (s *Session) Succeed(affected int64) {
	s.Send([]byte{0}, number(int(affected)), number(0), autocommit, []byte{0, 0})
}

// Fail sends an error packet.
func (s *Session) Fail(code uint16, state, message string) {
	s.Send(binary.LittleEndian.AppendUint16([]byte{0xff}, code), []byte("#"+state+message))
}

// Answer sends a result, with every column as text.
func (s *Session) Answer(columns []string, rows [][][]byte) {
	s.Send(number(len(columns)))
	for _, name := range columns {
		s.Send([]byte("\x03def\x00\x00\x00"), Text([]byte(name)), []byte("\x00\x0c\x21\x00\xff\xff\x00\x00\xfd\x00\x00\x00\x00\x00"))
	}
	s.Send(endOfRows)
	for _, row := range rows {
		var values [][]byte
		for _, value := range row {
			values = append(values, Text(value))
		}
		s.Send(values...)
	}
	s.Send(endOfRows)
}

func number(n int) []byte {
	if n < 0xfb {
		return []byte{byte(n)}
	}
	return binary.LittleEndian.AppendUint64([]byte{0xfe}, uint64(n))
}

// Text encodes a value along with its length. Nil is NULL.
func Text(value []byte) []byte {
	if value == nil {
		return []byte{0xfb}
	}
	return append(number(len(value)), value...)
}

package distsql

import (
	"context"
	"io"
	"net"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

const password = "sécret"

// script plays a proxy's side of a connection.
type script struct {
	*testing.T
	conn net.Conn
	wire *pgproto3.Backend
}

// play returns the way to a proxy that follows the steps and then falls silent. The test does not end
// until the client has hung up.
func play(t *testing.T, steps func(script)) DialFunc {
	client, server := net.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		steps(script{t, server, pgproto3.NewBackend(server, server)})
		_, _ = io.Copy(io.Discard, server)
	}()
	t.Cleanup(func() { <-done })
	return func(context.Context) (net.Conn, error) { return client, nil }
}

func (s script) read(size int) []byte {
	data := make([]byte, size)
	if _, err := io.ReadFull(s.conn, data); err != nil {
		s.Errorf("reading from the client: %v", err)
	}
	return data
}

// write ignores failure, since a client may hang up on the first bytes.
func (s script) write(data string) {
	_, _ = io.WriteString(s.conn, data)
}

func (s script) expect(want string) {
	if got := string(s.read(len(want))); got != want {
		s.Errorf("the client sent %q, want %q", got, want)
	}
}

// expectStartup requires the user and the encoding, and nothing else.
func (s script) expectStartup(version string) {
	s.expect("\x00\x00\x00\x29" + version)
	const user, encoding = "user\x00admin\x00", "client_encoding\x00UTF8\x00"
	if got := string(s.read(len(user+encoding) + 1)); got != user+encoding+"\x00" && got != encoding+user+"\x00" {
		s.Errorf("the client's parameters are %q", got)
	}
}

func (s script) send(messages ...pgproto3.BackendMessage) {
	for _, message := range messages {
		s.wire.Send(message)
	}
	_ = s.wire.Flush()
}

func (s script) admit() {
	s.send(&pgproto3.AuthenticationOk{}, &pgproto3.ParameterStatus{Name: "server_encoding", Value: "UTF8"}, ready)
}

var ready = &pgproto3.ReadyForQuery{TxStatus: 'I'}

// The challenges and proofs below passed between a 5.5.2 proxy and a client that it then admitted.
const (
	version30  = "\x00\x03\x00\x00"
	version351 = "\x00\x03\x00\x33"
	saltedHead = "R\x00\x00\x00X\x00\x00\x00\n\x00\x00\x00\x02e02c681fcb063c711c3517bceb96b0d04fbcee142ea10489849e22851de25f75"
)

func (s script) md5Challenge(version string) {
	s.expectStartup(version)
	s.write("R\x00\x00\x00\x0c\x00\x00\x00\x05\x1d\xe0\x89O")
	s.expect("p\x00\x00\x00(md5d340333b2e588a6b8da1020c3a7ab1ee\x00")
}

func (s script) sha256Challenge() {
	s.expectStartup(version351)
	s.write(saltedHead + "1602c58e\x00\x00\x27\x10")
	s.expect("p\x00\x00\x00E929bce312203c1506f77d26a5616a2c03284229d9975c90a8399f9d02325ce7f\x00")
}

// mysqlSend numbers its packets from the given one.
func (s script) mysqlSend(sequence byte, payloads ...string) {
	for i, payload := range payloads {
		s.write(string([]byte{byte(len(payload)), 0, 0, sequence + byte(i)}) + payload)
	}
}

func (s script) mysqlReceive() string {
	head := s.read(4)
	return string(s.read(int(head[0]) | int(head[1])<<8))
}

// mysqlChallenge offers protocol 4.1 and the native password.
func (s script) mysqlChallenge() {
	s.mysqlSend(0, "\x0a5.7.22\x00\x01\x00\x00\x0012345678\x00\x01\x82\x21\x02\x00\x08\x00\x15"+
		string(make([]byte, 10))+"123456789012\x00mysql_native_password\x00")
	s.mysqlReceive()
}

// table is a result: the names of the columns, then the rows.
type table [][]string

func (s script) mysqlResult(result table) {
	const end = "\xfe\x00\x00\x02\x00"
	text := func(values ...string) (joined string) {
		for _, value := range values {
			joined += string([]byte{byte(len(value))}) + value
		}
		return joined
	}
	packets := []string{string([]byte{byte(len(result[0]))})}
	for _, column := range result[0] {
		packets = append(packets, text("def", "", "", "", column, column)+"\x0c\x21\x00\xff\x00\x00\x00\xfe\x00\x00\x00\x00\x00")
	}
	packets = append(packets, end)
	for _, values := range result[1:] {
		packets = append(packets, text(values...))
	}
	s.mysqlSend(1, append(packets, end)...)
}

func (s script) postgresResult(result table) {
	description := &pgproto3.RowDescription{}
	for _, column := range result[0] {
		description.Fields = append(description.Fields, pgproto3.FieldDescription{Name: []byte(column)})
	}
	s.send(description)
	for _, values := range result[1:] {
		data := &pgproto3.DataRow{}
		for _, value := range values {
			data.Values = append(data.Values, []byte(value))
		}
		s.send(data)
	}
	s.send(&pgproto3.CommandComplete{}, ready)
}

// awaitStatement admits the client and reads its first statement.
func (s script) awaitStatement(protocol Protocol, statement string) {
	switch protocol {
	case MySQL:
		s.mysqlChallenge()
		s.mysqlSend(2, "\x00\x00\x00\x02\x00\x00\x00")
		if got := s.mysqlReceive(); got != "\x03"+statement {
			s.Errorf("the client sent %q, want the statement %q", got, statement)
		}
		return
	case PostgreSQL:
		s.md5Challenge(version30)
	case OpenGauss:
		s.sha256Challenge()
	}
	s.admit()
	query, _ := (&pgproto3.Query{String: statement}).Encode(nil)
	s.expect(string(query))
}

// answering is a proxy that answers one statement.
func answering(protocol Protocol, statement string, result table) func(script) {
	return func(s script) {
		s.awaitStatement(protocol, statement)
		if protocol == MySQL {
			s.mysqlResult(result)
		} else {
			s.postgresResult(result)
		}
	}
}

func connect(t *testing.T, protocol Protocol, steps func(script)) *Conn {
	t.Helper()
	conn, err := Connect(t.Context(), play(t, steps), Login{Protocol: protocol, User: "admin", Password: password})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := conn.Close(); err != nil {
			t.Errorf("closing: %v", err)
		}
	})
	return conn
}

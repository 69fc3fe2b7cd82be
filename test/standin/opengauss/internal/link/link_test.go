package link

import (
	"context"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// preempted is the connection of a program that loses the core for a while after each write.
type preempted struct{ net.Conn }

func (c preempted) Write(data []byte) (int, error) {
	defer time.Sleep(time.Second)
	return c.Conn.Write(data)
}

func TestFirstReplyArrivesAfterASlowLogin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer near.Close()
		go func() {
			backend := pgproto3.NewBackend(far, far)
			_, _ = backend.ReceiveStartupMessage()
			backend.Send(&pgproto3.AuthenticationOk{})
			backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = backend.Flush()
			member := Serve(far)
			_, _ = member.Receive(0)
			_ = member.Send(Reply{SystemID: 7})
		}()

		config, err := pgconn.ParseConfig("host=127.0.0.1 sslmode=disable")
		if err != nil {
			t.Fatal(err)
		}
		config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return preempted{near}, nil }
		client, err := takeOver(t.Context(), config)
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := Ask(client, Request{Command: Identify}, time.Minute); err != nil || reply.SystemID != 7 {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

package httpserver

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dbwright/dbwright/internal/pki"
)

// network is a listener in memory, so that a fake clock can drive the server's deadlines.
type network struct {
	arrivals chan net.Conn
	close    func()
	open     atomic.Int32
}

type accepted struct {
	net.Conn
	from   net.Addr
	closed func()
}

func (c *accepted) RemoteAddr() net.Addr { return c.from }
func (c *accepted) Close() error         { c.closed(); return c.Conn.Close() }

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }
func (n *network) Close() error   { n.close(); return nil }

func (n *network) Accept() (net.Conn, error) {
	if conn, ok := <-n.arrivals; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (n *network) dial(host int) net.Conn {
	near, far := net.Pipe()
	n.open.Add(1)
	from := &net.TCPAddr{IP: net.IPv4(127, 0, byte(host>>8), byte(host))}
	n.arrivals <- &accepted{far, from, sync.OnceFunc(func() { n.open.Add(-1) })}
	return near
}

func serve(t *testing.T, config *tls.Config) *network {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body); fmt.Fprint(w, "ok") })
	mux.HandleFunc("/echo", Streaming(func(w http.ResponseWriter, r *http.Request) {
		for lines := bufio.NewScanner(r.Body); http.NewResponseController(w).Flush() == nil && lines.Scan(); {
			fmt.Fprintln(w, lines.Text())
		}
	}))
	server, n := New("", mux), &network{arrivals: make(chan net.Conn)}
	n.close = sync.OnceFunc(func() { close(n.arrivals) })
	server.TLSConfig, server.ErrorLog = config, log.New(io.Discard, "", 0)
	go func() {
		if config == nil {
			_ = server.Serve(n)
		} else {
			_ = server.ServeTLS(n, "", "")
		}
	}()
	t.Cleanup(func() { server.Close(); time.Sleep(time.Minute) }) // Closing leaves timers to run out.
	return n
}

const request = "GET / HTTP/1.1\r\nHost: x\r\n\r\n"

func ask(conn net.Conn) error {
	if _, err := io.WriteString(conn, request); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestIdleAndSlowConnectionsEnd(t *testing.T) {
	trickle := func(start string) func(net.Conn) {
		return func(conn net.Conn) {
			for _, err := io.WriteString(conn, start); err == nil; _, err = io.WriteString(conn, "x") {
				time.Sleep(time.Second)
			}
		}
	}
	for name, client := range map[string]func(net.Conn){
		"silent":               func(net.Conn) {},
		"idle after a request": func(conn net.Conn) { _ = ask(conn) },
		"a slow header":        trickle("GET / HTTP/1.1\r\nHost: "),
		"a slow body":          trickle("POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n"),
		"never reading":        func(conn net.Conn) { _, _ = io.WriteString(conn, request) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				n := serve(t, nil)
				go client(n.dial(1))
				time.Sleep(time.Minute)
				if n.open.Load() != 0 {
					t.Error("it is still open after a minute")
				}
			})
		})
	}
}

func TestFloodDisplacesOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := serve(t, nil)
		probe := n.dial(1)
		for range 1000 {
			n.dial(2)
		}
		synctest.Wait()
		if open := n.open.Load(); open != maxConnections {
			t.Errorf("%d connections are open", open)
		}
		for who, conn := range map[string]net.Conn{"an earlier caller": probe, "a later one": n.dial(3), "one at the flood's address": n.dial(2)} {
			if err := ask(conn); err != nil {
				t.Errorf("%s got %v", who, err)
			}
		}
	})
}

func TestTrustedStreamOutlastsFloodsAndTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		authority, err := pki.NewAuthority("test", time.Now())
		check(t, err)
		pair, err := authority.Issue(pki.Identity{Name: "server", Hosts: []string{"server"}}, time.Now())
		check(t, err)
		own, err := tls.X509KeyPair(pair.Cert, pair.Key)
		check(t, err)
		config := authority.ClientTLS("client")
		n := serve(t, &tls.Config{
			Certificates: []tls.Certificate{own}, ClientCAs: config.RootCAs, ClientAuth: tls.RequireAndVerifyClientCert,
			SessionTicketsDisabled: true, // A pipe has no buffer to take them.
		})
		transport := &http.Transport{
			TLSClientConfig: config, ForceAttemptHTTP2: true,
			DialContext: func(context.Context, string, string) (net.Conn, error) { return n.dial(1), nil },
		}
		body, sink := io.Pipe()
		defer sink.Close()
		call, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://server/echo", body)
		check(t, err)
		response, err := transport.RoundTrip(call)
		check(t, err)
		defer response.Body.Close()

		for host := range 1000 {
			n.dial(host)
		}
		synctest.Wait()
		if open := n.open.Load(); open != maxConnections+1 {
			t.Errorf("%d connections are open", open)
		}
		time.Sleep(10 * time.Minute)
		fmt.Fprintln(sink, "still here")
		if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "still here\n" || n.open.Load() != 1 {
			t.Errorf("the stream gave %q and %v, with %d connections open", line, err, n.open.Load())
		}
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

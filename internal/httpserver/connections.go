package httpserver

import (
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"sync"
)

// maxConnections is the size of each pool.
const maxConnections = 128

// connections bounds those of one server. A server that stopped accepting when it was full would fail the
// kubelet's probe, so a newcomer always gets in and another is closed. Those that have shown a trusted
// certificate have a pool of their own, out of a stranger's reach.
type connections struct {
	mu                 sync.Mutex
	strangers, trusted pool
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	certified := false
	if secured, ok := conn.(*tls.Conn); ok {
		// Closing the socket under it sends no farewell, which could block.
		conn, certified = secured.NetConn(), state == http.StateActive && len(secured.ConnectionState().VerifiedChains) > 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case state == http.StateNew:
		c.strangers.add(conn)
	case state == http.StateClosed, state == http.StateHijacked:
		c.strangers.remove(conn)
		c.trusted.remove(conn)
	case certified && c.strangers.remove(conn):
		c.trusted.add(conn)
	}
}

// pool holds connections, the oldest first.
type pool []peer

type peer struct {
	conn net.Conn
	host string
}

// add makes room by closing the oldest connection of the host that has most, so a flood displaces only itself.
func (p *pool) add(conn net.Conn) {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	if *p = append(*p, peer{conn, host}); len(*p) <= maxConnections {
		return
	}
	held, most := map[string]int{}, 0
	for _, other := range *p {
		held[other.host]++
		most = max(most, held[other.host])
	}
	victim := (*p)[slices.IndexFunc(*p, func(other peer) bool { return held[other.host] == most })].conn
	p.remove(victim)
	victim.Close()
}

func (p *pool) remove(conn net.Conn) (found bool) {
	before := len(*p)
	*p = slices.DeleteFunc(*p, func(other peer) bool { return other.conn == conn })
	return len(*p) < before
}

// Package httpserver makes HTTP servers whose connections are bounded in time and in number.
package httpserver

import (
	"net/http"
	"time"
)

const (
	// readTimeout is for a TLS handshake, and for a whole request.
	readTimeout  = 10 * time.Second
	writeTimeout = 30 * time.Second
	idleTimeout  = 30 * time.Second
	// pingAfter finds the peer of a stream that has vanished. Our own clients ping sooner.
	pingAfter      = time.Minute
	maxHeaderBytes = 16 << 10
	maxStreams     = 32
)

// New returns a server for that address, which may be empty if the caller brings a listener.
func New(address string, handler http.Handler) *http.Server {
	return &http.Server{
		Addr: address, Handler: handler,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		HTTP2:     &http.HTTP2Config{MaxConcurrentStreams: maxStreams, SendPingTimeout: pingAfter},
		ConnState: new(connections).track,
	}
}

// Streaming lifts the limits on time from a route that only authenticated callers reach.
func Streaming(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// These fail only if the connection has gone, which the handler will find.
		control := http.NewResponseController(w)
		_, _ = control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Time{})
		next(w, r)
	}
}

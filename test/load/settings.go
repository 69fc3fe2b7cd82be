package load

import "time"

// The settings with which a writer finds a new primary quickly. Any client can use them.
const (
	// DialTimeout bounds the TCP handshake with one host. A lost node answers nothing, and the kernel
	// would wait a second before it even asked again.
	DialTimeout = 100 * time.Millisecond
	// ConnectTimeout bounds the whole of connecting to one host, as connect_timeout does.
	ConnectTimeout = time.Second
	// StatementDeadline is how long a writer waits for an answer before it closes the socket. A TCP
	// time-out would not do: it misses a server that took the statement and then fell silent.
	StatementDeadline = time.Second
	// RetryPause lies between a failure and the next attempt to connect.
	RetryPause = 5 * time.Millisecond
	// TargetSessionAttrs makes the driver pass over standbys.
	TargetSessionAttrs = "read-write"
)

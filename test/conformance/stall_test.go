//go:build e2e

package conformance

import (
	"fmt"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// gate is a writer that waits while its lock is held.
type gate struct {
	io.Writer
	lock *sync.RWMutex
}

func (g gate) Write(data []byte) (int, error) {
	g.lock.RLock()
	defer g.lock.RUnlock()
	return g.Writer.Write(data)
}

// stall runs a clone that neither reads nor answers for several of the primary's time-outs, as when its disk is busy.
func stall(t *testing.T, primary, m *member, clone func() error) error {
	t.Helper()
	settings := primary.config.Files.Settings
	primary.config.Files.Settings += "\nwal_sender_timeout = 1s\n"
	primary.settle(t)
	defer func() {
		primary.config.Files.Settings = settings
		primary.settle(t)
	}()

	m.config.Upstream = "127.0.0.99"
	relay, err := net.Listen("tcp", fmt.Sprint(m.config.Upstream, ":", api.SQLPort))
	check(t, err)
	defer relay.Close()
	var answers, bulk sync.RWMutex
	bulk.Lock()
	go func() {
		for near, err := relay.Accept(); err == nil; near, err = relay.Accept() {
			far, err := net.Dial("tcp", fmt.Sprint(primary.address, ":", api.SQLPort))
			if err != nil {
				near.Close()
				continue
			}
			go func() {
				defer far.Close()
				_, _ = io.Copy(gate{far, &answers}, near)
			}()
			go func() {
				defer near.Close()
				_, _ = io.CopyN(near, far, 1<<20)
				_, _ = io.Copy(gate{near, &bulk}, far)
			}()
		}
	}()

	ended := make(chan error, 1)
	go func() { ended <- clone() }()
	senders := func(condition string) string {
		return primary.ask(t, "SELECT count(*) FROM pg_stat_replication WHERE state IN ('catchup', 'streaming') AND "+condition)
	}
	primary.await(t, "the clone streams", func(engine.State) bool { return len(ended) > 0 || senders("true") == "1" })
	answers.Lock()
	since := primary.ask(t, "SELECT now()::text")
	primary.await(t, "its time-out is long past", func(engine.State) bool { return senders("now() < '"+since+"'::timestamptz + '3 s'") == "0" })
	answers.Unlock()
	bulk.Unlock()
	return <-ended
}

// Package fdb takes the place of FoundationDB for the Doris stand-in. It is a store of versioned values,
// with a protocol of its own, that a test serves in its process.
package fdb

import (
	"encoding/json"
	"net"
	"slices"
	"sync"
)

// A Store holds the state of any number of Doris clusters, by cluster id.
type Store struct {
	listener net.Listener

	mu          sync.Mutex
	changed     *sync.Cond
	records     map[string]Record
	statements  []string
	holdTablets bool
	closed      bool
}

// Serve answers on listener until Close.
func Serve(listener net.Listener) *Store {
	s := &Store{listener: listener, records: map[string]Record{}}
	s.changed = sync.NewCond(&s.mu)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(conn)
		}
	}()
	return s
}

// Endpoint is the text of a cluster file, for FDB_ENDPOINT.
func (s *Store) Endpoint() string { return "standin:standin@" + s.listener.Addr().String() }

// Statements gives each ALTER SYSTEM that has succeeded, in order, as it was sent.
func (s *Store) Statements() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.statements)
}

// HoldTablets keeps the tablets on decommissioned backends, or lets them leave again.
func (s *Store) HoldTablets(hold bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holdTablets = hold
}

// Close stops the store.
func (s *Store) Close() {
	_ = s.listener.Close() // It fails only if it is closed.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.changed.Broadcast()
}

func (s *Store) serve(conn net.Conn) {
	defer conn.Close()
	var r request
	if json.NewDecoder(conn).Decode(&r) == nil {
		_ = json.NewEncoder(conn).Encode(s.answer(r)) // The client may have gone.
	}
}

func (s *Store) answer(r request) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r.Wait && !s.closed && s.records[r.Key].Version == r.Version {
		s.changed.Wait()
	}
	record := s.records[r.Key]
	stored := r.Value != nil && record.Version == r.Version
	if stored {
		s.records[r.Key] = Record{Version: r.Version + 1, Value: r.Value}
		if r.Statement != "" {
			s.statements = append(s.statements, r.Statement)
		}
		s.changed.Broadcast()
	}
	record.HoldTablets = s.holdTablets
	return reply{record, stored}
}

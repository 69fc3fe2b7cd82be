// Package load writes to a database as an impatient client would, and remembers what was acknowledged.
package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	createTable    = "CREATE TABLE IF NOT EXISTS load (id bigint PRIMARY KEY)"
	insert         = "INSERT INTO load VALUES (%d) RETURNING host(inet_server_addr()), %s"
	undefinedTable = "42P01"
)

// Ids count up from the time at which the program began, so that loads can share a table.
var (
	firstID = time.Now().UnixNano()
	idsUsed atomic.Int64
)

// Load is a set of running writers.
type Load struct {
	pause   time.Duration
	cancel  context.CancelFunc
	writers sync.WaitGroup

	mu       sync.Mutex
	commits  []Commit
	lastSent []time.Time // of each writer's latest commit
	err      error       // the latest that any writer met
	failed   time.Time   // when it did
	stopped  time.Time
}

// Start starts writers that each insert one row after another into the table "load", which they create.
// They connect again after any error.
func Start(uri string, writers int) *Load { return StartPaced(uri, writers, 0) }

// StartPaced is Start with a pause after each commit.
func StartPaced(uri string, writers int, pause time.Duration) *Load {
	ctx, cancel := context.WithCancel(context.Background())
	l := &Load{pause: pause, cancel: cancel, lastSent: make([]time.Time, writers)}
	for writer := range writers {
		l.writers.Go(func() {
			for ctx.Err() == nil {
				if err := l.write(ctx, uri, writer); ctx.Err() == nil {
					l.mu.Lock()
					l.err, l.failed = err, time.Now()
					l.mu.Unlock()
					time.Sleep(RetryPause)
				}
			}
		})
	}
	return l
}

// write commits over one connection until it fails.
func (l *Load) write(ctx context.Context, uri string, writer int) error {
	s, err := connect(ctx, uri)
	if err != nil {
		return err
	}
	defer s.conn.Close()
	for ctx.Err() == nil {
		commit := Commit{ID: firstID + idsUsed.Add(1), Writer: writer, Sent: time.Now()}
		row, err := s.run(fmt.Sprintf(insert, commit.ID, s.timeline.sql))
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == undefinedTable {
			if _, err = s.run(createTable); err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		commit.Server.Address = row[0]
		if commit.Server.Timeline, err = strconv.ParseInt(row[1], s.timeline.base, 64); err != nil {
			return err
		}
		l.mu.Lock()
		commit.Acknowledged = time.Now() // Under the lock, which keeps the commits in order.
		l.commits = append(l.commits, commit)
		l.lastSent[writer] = commit.Sent
		l.mu.Unlock()
		time.Sleep(l.pause)
	}
	return ctx.Err()
}

// Acknowledged counts the commits so far.
func (l *Load) Acknowledged() int { return len(l.Result().Commits) }

// CommittedSince returns an error until every writer has sent a commit after that time and had it acknowledged.
func (l *Load) CommittedSince(t time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for writer, sent := range l.lastSent {
		if !sent.After(t) {
			return errors.Join(fmt.Errorf("writer %d has had no commit acknowledged", writer), l.err)
		}
	}
	return nil
}

// LastFailure returns when a writer last lost its connection or failed to make one.
func (l *Load) LastFailure() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failed
}

// Result returns what has been acknowledged so far.
func (l *Load) Result() Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	end := l.stopped
	if end.IsZero() {
		end = time.Now()
	}
	return Result{Commits: slices.Clip(l.commits), End: end}
}

// Stop ends the writers. It can be called again.
func (l *Load) Stop() Result {
	l.mu.Lock()
	if l.stopped.IsZero() {
		l.stopped = time.Now()
	}
	l.mu.Unlock()
	l.cancel()
	l.writers.Wait()
	return l.Result()
}

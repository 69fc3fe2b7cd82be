package opengauss

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/tasks"
	"github.com/dbwright/dbwright/internal/sqlclient/tables"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
)

const (
	censusTimeout = 10 * time.Second
	// censusPeriod is how long an answer is good for, and so how often a refused move is tried again.
	censusPeriod = 5 * time.Second
)

// rowQuery asks one primary which of some tables, given by key, hold rows.
type rowQuery struct {
	primary *corev1.Pod
	account api.Account
	trust   []byte
	keys    []string
}

type rowAnswer struct {
	keys []string
	rows mycat.Rows
	at   time.Time
}

// census looks for rows off the workers, and remembers the last answer of each cluster to each root.
type census struct {
	// filled returns the names of the tables that hold rows.
	filled func(context.Context, rowQuery) ([]string, error)
	tasks  *tasks.Runner

	mu      sync.Mutex
	answers map[cache.ObjectName]map[string]rowAnswer
}

func newCensus(dial pods.Dialer, wake func(cache.ObjectName)) *census {
	return &census{
		tasks:   tasks.NewRunner(censusTimeout, censusPeriod, wake),
		answers: map[cache.ObjectName]map[string]rowAnswer{},
		filled: func(ctx context.Context, q rowQuery) ([]string, error) {
			primary := tables.Primary{Account: q.account, Trust: q.trust, Dial: func(ctx context.Context) (net.Conn, error) {
				return dial(ctx, pods.AddressOf(q.primary), api.SQLPort)
			}}
			return primary.Filled(ctx, func(name string) bool { return slices.Contains(q.keys, mycat.TableKey(name)) })
		},
	}
}

// ask returns a cluster's answer, or else starts a task whose end wakes the root. While an old answer is
// being renewed, it still stands if it lets no table move.
func (c *census) ask(ctx context.Context, root cache.ObjectName, cluster string, q rowQuery) (_ mycat.Rows, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.answers[root][cluster]
	same := slices.Equal(last.keys, q.keys)
	if same && time.Since(last.at) < censusPeriod {
		return last.rows, true
	}
	if c.answers[root] == nil {
		c.answers[root] = map[string]rowAnswer{}
	}
	answers := c.answers[root]
	_ = c.tasks.Start(ctx, root, cluster, func(ctx context.Context) error { // A failure is an answer too.
		rows := c.take(ctx, q)
		c.mu.Lock()
		defer c.mu.Unlock()
		answers[cluster] = rowAnswer{keys: q.keys, rows: rows, at: time.Now()}
		return nil
	})
	return last.rows, same && len(last.rows.Empty) == 0
}

func (c *census) take(ctx context.Context, q rowQuery) mycat.Rows {
	filled, err := c.filled(ctx, q)
	switch {
	case err != nil && ctx.Err() != nil:
		return mycat.Rows{Failure: q.primary.Name + " did not answer in " + censusTimeout.String()}
	case err != nil:
		return mycat.Rows{Failure: q.primary.Name + ": " + err.Error()}
	}
	for i, name := range filled {
		filled[i] = mycat.TableKey(name)
	}
	return mycat.Rows{Empty: slices.DeleteFunc(slices.Clone(q.keys), func(key string) bool { return slices.Contains(filled, key) })}
}

// keep drops the answers to all but these questions, so that a table which has moved is looked at afresh
// before it moves again.
func (c *census) keep(root cache.ObjectName, departures map[string][]string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.answers[root], func(cluster string, a rowAnswer) bool { return !slices.Equal(a.keys, departures[cluster]) })
}

func (c *census) forget(root cache.ObjectName) {
	c.tasks.Forget(root)
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.answers, root)
}

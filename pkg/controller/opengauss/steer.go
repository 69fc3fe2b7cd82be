package opengauss

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const (
	// steerTimeout frees a worker from an API server that has gone silent.
	steerTimeout = 5 * time.Second
	// restlessPeriod is how often a decision that waits for time to pass is made again.
	restlessPeriod = 200 * time.Millisecond
	// quietPeriod is how long an election is left to the replica that opened it.
	quietPeriod = time.Second
)

// quietLeft returns what remains of the quiet period, if an election is under way.
func quietLeft(og *v1.OpenGauss) time.Duration {
	if !recordOf(og).Electing() {
		return 0
	}
	return quietPeriod - time.Since(og.Status.Replication.Election.Started.Time).Abs()
}

// openings remembers, by its start, the last election that this replica tried to open for each resource.
type openings struct{ started sync.Map }

func (o *openings) add(key cache.ObjectName, record failover.Record) {
	o.started.Store(key, record.Election.Started.UnixMicro())
}

func (o *openings) has(key cache.ObjectName, record failover.Record) bool {
	started, _ := o.started.Load(key)
	return started == record.Election.Started.UnixMicro()
}

func (o *openings) forget(key cache.ObjectName) { o.started.Delete(key) }

// steer takes a resource's record a step further, and brings members and routes into line with it.
//
// It has a queue of its own, so that no slow sync delays a failover, and it runs on every replica, so
// that none waits for a lease. Replicas need no agreement beyond the record's compare-and-swap.
func (c *Controller) steer(ctx context.Context, key cache.ObjectName) (again time.Duration, _ error) {
	og := c.clusters.Cached(key.Namespace, key.Name)
	if gone(og) {
		c.forget(key)
		return 0, nil
	}
	ctx, cancel := context.WithTimeout(ctx, steerTimeout)
	defer cancel()
	p := c.newPass(og)
	if err := p.observe(ctx); err != nil || p.set == nil {
		return 0, err
	}
	if status.Paused(og) != nil {
		p.reassure(ctx) // Or a primary whose standbys are under repair would stop itself.
		return 0, nil
	}

	if rest := quietLeft(og); rest > 0 && !c.opened.has(key, p.cluster.Record) {
		return rest, nil // Another replica is at it, and a second would only cause conflicts.
	}

	next, _ := p.cluster.Next() // If there is no way on, sync says why.
	err := p.store(ctx, next)
	if kube.IsStale(err) {
		return 0, errors.Join(err, p.clusters.Refresh(ctx, og))
	}

	// These follow the stored record, also when the next could not be stored.
	p.sendOrders(ctx)
	p.reassure(ctx)
	err = errors.Join(err, p.reroute(ctx))
	if p.cluster.Restless() || p.podWaits.running(key) {
		again = restlessPeriod
	}
	return again, err
}

// gone reports whether a resource's members need no more looking after. A pause holds up its deletion.
func gone(og *v1.OpenGauss) bool {
	return og == nil || og.DeletionTimestamp != nil && status.Paused(og) == nil
}

// store makes next the record, unless the resource has changed since the pass read it.
func (p *pass) store(ctx context.Context, next failover.Record) error {
	last := p.cluster.Record
	if equality.Semantic.DeepEqual(last, next) {
		return nil
	}
	if !next.Election.Started.Equal(&last.Election.Started) {
		p.opened.add(p.key, next) // Before the write, which may land although it fails.
	}
	og := p.og.DeepCopy()
	og.Status.Primary, og.Status.Replication, og.Status.Requests = next.Primary, next.Replication, next.Requests
	if next.Election.Phase != last.Election.Phase {
		p.sketchElection(og)
	}
	if err := status.Write(ctx, p.clusters, p.env.Dbwright.OpenGaussV1().OpenGausses(og.Namespace), p.og, og); err != nil {
		return err
	}
	p.og, p.cluster.Record = og, next
	p.announceRecord(ctx, last, next)
	p.announceHibernation(last, next)
	return nil
}

package opengauss

import (
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/export"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// tally counts the elections whose end this replica has stored, so the sum over replicas has each once.
type tally struct {
	mu sync.Mutex
	of map[cache.ObjectName]elections
}

type elections struct {
	// resource tells a cluster from a namesake that came before it.
	resource               types.UID
	failovers, switchovers total
}

type total struct{ count, seconds float64 }

func (t *tally) add(og *v1.OpenGauss, ended failover.Record, took time.Duration) {
	if ended.Resumed() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	key := cache.MetaObjectToName(og)
	e := t.of[key]
	if e.resource != og.UID {
		e = elections{resource: og.UID}
	}
	sum := &e.failovers
	if ended.Planned() {
		sum = &e.switchovers
	}
	sum.count++
	sum.seconds += max(took, 0).Seconds() // Another replica's clock may have dated the start.
	if t.of == nil {
		t.of = map[cache.ObjectName]elections{}
	}
	t.of[key] = e
}

func (t *tally) get(og *v1.OpenGauss) elections {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.of[cache.MetaObjectToName(og)]; e.resource == og.UID {
		return e
	}
	return elections{}
}

func (t *tally) forget(key cache.ObjectName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.of, key)
}

// export registers the clusters' metrics. The counters exist from 0, or Prometheus would miss the first rise.
func (c *Controller) export(clusters cache.TypedSharedIndexInformer[*v1.OpenGauss]) error {
	type metric = export.Metric[*v1.OpenGauss]
	flag := func(name, help string, holds func(v1.OpenGaussStatus) bool) metric {
		return metric{Name: name, Help: help, Value: func(og *v1.OpenGauss) float64 { return export.Flag(holds(og.Status)) }}
	}
	counter := func(name, help string, read func(elections) float64) metric {
		return metric{Name: name, Help: help, Counter: true, Value: func(og *v1.OpenGauss) float64 { return read(c.elections.get(og)) }}
	}
	return errors.Join(
		export.Readiness(c.env, v1.OpenGaussKind, clusters, func(og *v1.OpenGauss) []metav1.Condition { return og.Status.Conditions }),
		export.Each(c.env, v1.OpenGaussKind, clusters,
			flag("dbwright_cluster_initialized", "Whether the cluster has ever had data.",
				func(s v1.OpenGaussStatus) bool { return s.Replication.SystemID != "" }),
			flag("dbwright_cluster_primary_ready", "Whether a primary serves clients.", primaryServes),
			flag("dbwright_cluster_failover_ready", "Whether the primary could be lost now, and no commit with it.",
				func(s v1.OpenGaussStatus) bool {
					return meta.IsStatusConditionTrue(s.Conditions, v1.ConditionFailoverReady)
				}),
			flag("dbwright_cluster_hibernated", "Whether hibernation has stopped every pod.",
				func(s v1.OpenGaussStatus) bool {
					return meta.IsStatusConditionTrue(s.Conditions, v1.ConditionHibernated)
				}),
			counter("dbwright_cluster_failovers_total", "Failovers that this replica has ended.",
				func(e elections) float64 { return e.failovers.count }),
			counter("dbwright_cluster_failover_seconds_total", "Their time from opening the epoch to admitting clients.",
				func(e elections) float64 { return e.failovers.seconds }),
			counter("dbwright_cluster_switchovers_total", "Switchovers that this replica has ended.",
				func(e elections) float64 { return e.switchovers.count }),
			counter("dbwright_cluster_switchover_seconds_total", "Their time from opening the epoch to admitting clients.",
				func(e elections) float64 { return e.switchovers.seconds }),
		),
	)
}

func primaryServes(s v1.OpenGaussStatus) bool {
	return !failover.Record{Replication: s.Replication}.Electing() &&
		slices.ContainsFunc(s.Members, func(m v1.MemberStatus) bool { return m.Name == s.Primary && m.Ready })
}

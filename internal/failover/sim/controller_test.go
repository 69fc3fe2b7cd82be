package sim

import (
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
)

// controller is one replica. It runs only when it has news, has work to retry, or is restless, so a
// decision that nothing wakes it for is never made.
type controller struct {
	// party is its place in the network, and skew the error of its clock.
	party int
	skew  time.Duration
	// It does nothing before stoppedUntil, and its caches stand still before frozenUntil.
	stoppedUntil, frozenUntil time.Duration

	resource *resource
	replicas int
	objects  [places]objects
	reports  [places]*snapshot

	// due is when it will run, news aside.
	due time.Duration
	// refusal is the last error from Next.
	refusal error

	members [places]failover.Member
}

const (
	poll  = 200 * time.Millisecond
	never = time.Duration(1<<63 - 1)
)

// letter is an order on its way.
type letter struct {
	to    *member
	order api.Order
	due   time.Duration
}

func (w *world) runController(c *controller) {
	if w.now < c.stoppedUntil {
		return
	}
	cached, heard := w.refreshCaches(c), w.refreshReports(c)
	if c.resource != nil && (cached || heard || w.now >= c.due) {
		w.reconcile(c)
	}
}

func (w *world) refreshCaches(c *controller) (news bool) {
	if w.now < c.frozenUntil || w.cut[c.party].has(apiServer) {
		return false
	}
	if c.resource != w.resource && w.prompt() {
		c.resource, news = w.resource, true
	}
	if c.replicas != w.replicas && w.prompt() {
		c.replicas, news = w.replicas, true
	}
	if w.prompt() || news && c.objects == [places]objects{} {
		for i, m := range w.members {
			if o := m.objects(); o != c.objects[i] {
				c.objects[i], news = o, true
			}
		}
	}
	return news
}

// refreshReports lets reports come late, out of order, again or never, and outlive their agents.
func (w *world) refreshReports(c *controller) (news bool) {
	for i, m := range w.members {
		report := c.reports[i]
		switch {
		case !m.alive() || w.cut[c.party].has(i):
			if report != nil && w.chance(0.3) {
				report = nil
			}
		case w.stormy && len(m.reports) > 0 && w.chance(0.01):
			report = m.reports[max(len(m.reports)-2-w.rand.IntN(8), 0)]
			w.count(oldReports)
		case report != m.latest() && w.prompt():
			report = m.latest()
		}
		news = news || report != c.reports[i]
		c.reports[i] = report
	}
	return news
}

func (w *world) observe(c *controller) failover.Cluster {
	for i, m := range w.members {
		o := &c.objects[i]
		c.members[i] = failover.Member{
			Name: m.name, MayHoldData: o.claim != "", Address: o.pod, Route: o.route, PodReady: o.ready,
			Leaving: o.leaving, Cordoned: o.cordoned, Outdated: o.pod != "" && o.template != c.resource.template,
			Claim: types.UID(o.claim), Pod: types.UID(o.pod),
		}
		c.members[i].Outdated = c.members[i].Outdated || c.resource.record.Restarts(c.members[i])
		// It finds an agent through its cache of pods.
		if s := c.reports[i]; s != nil && s.Pod == o.pod {
			c.members[i].Report = &s.Report
		}
	}
	r := c.resource
	return failover.Cluster{
		Record: r.record, Members: c.members[:], Asked: r.asked, Now: dawn.Add(w.now + c.skew),
		Standbys: r.standbys, Durability: r.durability, Timeout: timeout, DiskTimeout: 10 * timeout, Hibernate: r.hibernate,
	}
}

// live is a read from the API server that finds the cached resource current.
func (w *world) live(c *controller) bool {
	return c.resource == w.resource && !w.cut[c.party].has(apiServer)
}

func (w *world) reconcile(c *controller) {
	read := c.resource
	cluster, stored := w.decide(c)
	if w.now < c.stoppedUntil {
		return
	}
	c.due = never
	if sent, wrote := w.sendOrders(c, cluster), w.writeObjects(c, cluster); sent || wrote || !stored || c.resource != read || c.refusal != nil || cluster.Restless() {
		c.due = w.now + poll
	} else if w.chance(0.2) {
		w.checkRest(cluster)
	}
	if cluster.Reassures() && w.live(c) {
		if p := w.member(cluster.Record.Primary); p.order.Epoch == cluster.Record.Epoch && p.order.Role == api.Primary && !w.cut[c.party].has(p.ordinal) {
			p.contact = w.now
			w.count(reassurances)
		}
	}
}

// decide stores records until there is no next one, or the compare-and-swap fails.
func (w *world) decide(c *controller) (_ failover.Cluster, stored bool) {
	cluster := w.observe(c)
	for range 20 {
		var next failover.Record
		if next, c.refusal = w.next(cluster); same(next, cluster.Record) {
			return cluster, true
		}
		if !w.live(c) {
			w.count(conflicts)
			return cluster, false
		}
		// The record may share memory with the view, as it cannot once it has been through the API server.
		next.Requests = slices.Clone(next.Requests)
		w.edit(func(r *resource) { r.record = next })
		if w.tracing {
			w.tracef("controller %d stores %s", c.party-places, describe(next))
		}
		w.checkChange(c, cluster, next)
		c.resource, cluster.Record = w.resource, next
		if w.stormy && w.chance(0.03) {
			w.crashController(c)
			return cluster, true
		}
	}
	w.failf(unsettled, "the record changes without end on the same news")
	return cluster, false
}

func (w *world) next(cluster failover.Cluster) (failover.Record, error) {
	truth := cluster.Record
	if w.sabotage != noQuorum || !truth.Fencing() || truth.Primary == "" {
		return cluster.Next()
	}
	// With a commit claimed to be on every voter, any one of them is enough to choose from.
	cluster.Record.Guaranteed.Acks = int32(len(truth.Guaranteed.Standbys))
	next, err := cluster.Next()
	next.Guaranteed.Acks = min(next.Guaranteed.Acks, truth.Guaranteed.Acks)
	return next, err
}

func same(a, b failover.Record) bool {
	return a.Primary == b.Primary && a.Epoch == b.Epoch && a.Revision == b.Revision && a.SystemID == b.SystemID && a.Election == b.Election &&
		a.Hibernation == b.Hibernation && slices.Equal(a.Unheard, b.Unheard) &&
		api.Quorum(a.Guaranteed).Equal(api.Quorum(b.Guaranteed)) && api.Quorum(a.Ordered).Equal(api.Quorum(b.Ordered)) &&
		(len(a.Requests)+len(b.Requests) == 0 || reflect.DeepEqual(a.Requests, b.Requests))
}

func (w *world) sendOrders(c *controller, cluster failover.Cluster) (pending bool) {
	for i, m := range cluster.Members {
		order, ok := cluster.Order(m)
		if !ok || order.Precedes(m.Report.Order) || holdsOrder(m.Report, order) {
			continue
		}
		pending = true
		// A volume that is empty, or has come back from a copy, has forgotten its promises. And rank
		// cannot tell which of two equals is the older.
		doubtful := !m.Report.HasData || m.Report.Footing != "" || !m.Report.Order.Precedes(order)
		if doubtful && !w.live(c) || w.cut[c.party].has(i) {
			continue
		}
		if w.prompt() {
			w.accept(w.members[i], order)
		}
		if w.stormy && w.chance(0.1) {
			w.mail = append(w.mail, letter{w.members[i], order, w.now + w.upTo(8*time.Second)})
			w.count(lateOrders)
		}
	}
	return pending
}

// holdsOrder tries the cheap comparison first.
func holdsOrder(r *api.Report, order api.Order) bool {
	return !r.Order.Precedes(order) && r.Order.Equal(order)
}

func (w *world) deliverMail() {
	w.mail = slices.DeleteFunc(w.mail, func(l letter) bool {
		if l.due <= w.now {
			w.accept(l.to, l.order)
		}
		return l.due <= w.now
	})
}

// writeObjects sets labels and the StatefulSet's size and restarts pods from a cache of any age. It
// deletes a claim only by a live record.
func (w *world) writeObjects(c *controller, cluster failover.Cluster) (pending bool) {
	if w.cut[c.party].has(apiServer) {
		return true
	}
	size, outdated := cluster.Size(), false
	replicas := size
	if cluster.Asleep() {
		replicas = 0
	}
	pending, w.replicas, c.replicas = w.replicas != replicas, replicas, replicas
	for i, m := range w.members {
		seen := cluster.Members[i]
		outdated = outdated || seen.Outdated
		if seen.Address != "" {
			if route := w.checkedRoute(cluster, seen); route != seen.Route && seen.Address == m.pod {
				m.route, pending = route, true
			}
		}
		if m.id != "" && (cluster.Discards(seen) && w.discarded(m) || w.reclaims && i >= size && m.pod == "") {
			pending = true
			w.deleteClaim(c, m)
		}
	}
	if !outdated {
		return pending
	}
	if name, err := cluster.Restart(); err == nil {
		w.checkRestart(cluster, name)
		if m := w.member(name); m.pod == c.objects[m.ordinal].pod && !m.leaving {
			w.tracef("controller %d restarts %s", c.party-places, name)
			m.leaving = true
			w.count(restarts)
		}
	}
	return pending
}

// deleteClaim acts at once on a claim that no pod uses. Any other ends when its pod has.
func (w *world) deleteClaim(c *controller, m *member) {
	if !w.live(c) || m.terminating {
		return
	}
	w.tracef("controller %d deletes the claim of %s", c.party-places, m.name)
	w.count(deletedClaims)
	if m.terminating = true; m.pod == "" {
		w.removeVolume(m)
	}
}

func (w *world) crashController(c *controller) {
	w.tracef("FAULT controller %d crashes", c.party-places)
	*c = controller{party: c.party, skew: c.skew, stoppedUntil: w.now + 1 + w.upTo(8*time.Second)}
}

package sim

import "github.com/dbwright/dbwright/internal/agent/api"

// obey takes a member one step towards its order. A fault can come between any two steps.
func (w *world) obey(m *member) {
	switch {
	case !m.ordered():
	case m.leaving:
		if m.leads == m.order.Epoch {
			m.fault = api.FaultStopped
		}
		w.stop(m)
	case m.leads != 0 && (m.leads != m.order.Epoch || m.order.Role != api.Primary):
		w.stop(m)
	case m.order.Role == api.Primary:
		w.lead(m)
	case m.content == usable && !m.up:
		m.up = true
	case m.order.Role == api.Fenced:
		w.fence(m)
	default:
		w.follow(m)
	}
}

// stop ends a server's run. The standbys that the news can reach see their connections reset.
func (w *world) stop(m *member) {
	for _, s := range w.members {
		if s.upstream == m {
			s.upstream, s.caughtUp = nil, false
			if s.order.Role == api.Standby && s.order.Epoch == m.leads && w.connected(s, m) {
				s.silent = true
			}
		}
	}
	m.server = server{}
	m.inForce, m.settled, m.streaming = false, false, 0
}

// restartAgent leaves a member with only what its volume holds.
func (w *world) restartAgent(m *member) {
	w.stop(m)
	m.agent = agent{contact: w.now}
}

func (w *world) fence(m *member) {
	if !m.up {
		return
	}
	if w.sabotage != noFence {
		m.upstream = nil
	}
	if m.position.Epoch == 0 {
		m.fencedIn, m.position, m.settled = m.order.Epoch, m.log.end, true
	}
}

func (w *world) lead(m *member) {
	order := m.order
	switch {
	case m.content == empty && order.SystemID == "":
		w.checkInitialisation(m)
		m.content, m.systemID, m.promoted = usable, w.newID("system"), order.Epoch
		m.log = wal{end: api.Position{Epoch: order.Epoch, LSN: 1}}
	case m.content != usable:
		m.fault = api.FaultDataLost
	case order.Successor != "":
		if successor := w.member(order.Successor); successor.upstream == m && w.connected(m, successor) {
			successor.log = m.log
		}
		w.stop(m)
		m.fault = api.FaultStopped
	case m.promoted != order.Epoch && m.fencedIn == order.Epoch:
		w.checkPromotion(m)
		m.log, m.promoted = m.log.fork(order.Epoch), order.Epoch
		w.startPrimary(m)
	case m.promoted != order.Epoch:
		w.stop(m)
		m.fault = api.FaultInterrupted
	case !m.up:
		w.startPrimary(m)
	case !m.inForce:
		m.quorum, m.mark, m.inForce = order.Quorum, m.log.write(), true
	}
}

func (w *world) startPrimary(m *member) {
	first := m.log.write()
	m.server = server{up: true, leads: m.order.Epoch, quorum: m.order.Quorum, first: first, mark: first}
	m.fault, m.inForce = "", true
}

// source returns the member from which a standby gets heartbeats now, if any.
func (w *world) source(m *member) *member {
	for _, p := range w.members {
		if p.pod == m.order.Upstream.Address && p.up && p.order.Role == api.Primary && p.order.Epoch == m.order.Epoch && w.connected(m, p) {
			return p
		}
	}
	return nil
}

func (w *world) follow(m *member) {
	p := w.source(m)
	if m.upstream != p && (w.sabotage != noFence || p != nil && p.leads == m.order.Epoch) {
		m.upstream, m.caughtUp = nil, false
	}
	m.settled = true
	switch {
	case p == nil || p.leads != m.order.Epoch || !admits(p, m):
	case m.content == foreign: // It is left untouched.
	case m.content == usable && p.log.holds(m.log.end):
		m.upstream, m.stranded = p, false
	case m.content == empty:
		m.content = partial
	case m.content == partial || m.copying:
		if w.chance(0.5) {
			w.finishCopy(m, p)
		}
	case !m.stranded:
		m.stranded = true
	case m.order.Reclone == api.RecloneKeep:
		m.copying = true
	case m.order.Reclone == api.RecloneErase:
		w.checkErasure(m)
		w.stop(m)
		m.content, m.systemID, m.log, m.rewound, m.stranded = partial, "", wal{}, m.order.Epoch, false
	}
}

func (w *world) finishCopy(m, p *member) {
	switch {
	case m.copying:
		w.count(clonesBeside)
	case m.rewound == m.order.Epoch:
		w.count(rewinds)
	default:
		w.count(clones)
	}
	w.stop(m)
	m.content, m.systemID, m.log = usable, p.systemID, p.log
	m.copying, m.stranded, m.wiped = false, false, false
}

// keepTime is what an agent does by its own clock, however slow it is with its orders.
func (w *world) keepTime(m *member) {
	if !m.ordered() {
		return
	}
	switch m.order.Role {
	case api.Standby:
		if w.source(m) != nil {
			m.contact, m.silent = w.now, false
		} else if w.now-m.contact > m.order.Timeout {
			m.silent = true
		}
	case api.Primary:
		var witnesses int32
		for _, name := range m.order.Quorum.Standbys {
			if s := w.member(name); s.ordered() && s.order.Role == api.Standby && w.source(s) == m {
				witnesses++
			}
		}
		if m.alone = witnesses < m.order.Witnesses; !m.alone {
			m.contact = w.now
		}
		if m.admitted && w.isolated(m) {
			w.count(isolations)
			w.stop(m)
		}
	}
}

// isolated reports whether a primary must keep clients out, even if its commits wait for nobody.
func (w *world) isolated(m *member) bool {
	return w.now-m.contact >= api.IsolationFactor*m.order.Timeout
}

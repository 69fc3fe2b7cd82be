package sim

import "github.com/dbwright/dbwright/internal/agent/api"

// obey takes a member one step towards its order. A fault can come between any two steps.
func (w *world) obey(m *member) {
	switch {
	case !m.ordered():
	case m.leaving:
		if m.leads == m.order.Epoch {
			m.fault, m.clean = api.FaultStopped, true
		}
		w.stop(m)
	case m.leads != 0 && (m.leads != m.order.Epoch || m.order.Role != api.Primary):
		w.stop(m)
	case m.order.Role == api.Primary:
		w.lead(m)
	case m.content == usable && !m.up:
		m.up, m.clean = true, false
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
	m.spent, m.position = max(m.spent, m.fencedIn), api.Position{}
	m.server = server{}
	m.inForce, m.settled, m.streaming = false, false, 0
}

// restartAgent leaves a member with only what its volume holds.
func (w *world) restartAgent(m *member) {
	w.stop(m)
	m.agent = agent{contact: w.now, booted: w.now, inherited: m.order, spent: m.order.Epoch}
}

func (w *world) fence(m *member) {
	if !m.up {
		return
	}
	if w.sabotage != noFence {
		m.upstream = nil
	}
	m.fencedIn, m.position, m.settled = m.order.Epoch, m.log.end.Position, true

}

func (w *world) lead(m *member) {
	order := m.order
	switch {
	case m.content == empty && order.SystemID == "":
		w.checkInitialisation(m)
		m.content, m.systemID, m.promoted = usable, w.newID("system"), order.Epoch
		m.log, m.whole = wal{end: record{api.Position{Epoch: order.Epoch, LSN: 1}, w.newRun()}}, true
	case m.content != usable:
		m.fault = api.FaultDataLost
	case order.Successor != "":
		if successor := w.member(order.Successor); successor.upstream == m && w.connected(m, successor) {
			successor.log = m.log
		}
		m.clean = m.clean || m.leads != 0
		w.stop(m)
		m.fault = api.FaultStopped
	case m.promoted != order.Epoch && m.fencedIn == order.Epoch && m.spent != order.Epoch:
		w.checkPromotion(m)
		m.promoted = order.Epoch
		w.startPrimary(m)
	case m.promoted != order.Epoch:
		w.stop(m)
		m.fault = api.FaultInterrupted
	case m.leads == 0:
		w.reopen(m)
	case !m.inForce:
		m.quorum, m.mark, m.inForce = order.Quorum, m.log.write(), true
	}
}

func (w *world) startPrimary(m *member) {
	m.log = m.log.fork(m.order.Epoch, w.newRun())
	first := m.log.end.LSN
	m.server = server{up: true, leads: m.order.Epoch, quorum: m.order.Quorum, began: w.now, first: first, mark: first}
	m.fault, m.inForce, m.verifying = "", true, false
	m.led, m.whole, m.clean, m.inquiry = m.order.Epoch, false, false, inquiry{}
}

// source returns the member from which a standby gets heartbeats now, if any.
func (w *world) source(m *member) *member {
	for _, p := range w.members {
		if p.pod == m.order.Upstream.Address && p.leads != 0 && p.order.Role == api.Primary && p.order.Epoch == m.order.Epoch && w.connected(m, p) {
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
	case m.content == usable && w.continues(p, m):
		m.upstream, m.joined, m.stranded = p, m.order.Epoch, false
	case m.content == empty:
		m.content = partial
	case m.content == partial || m.copying:
		if w.chance(0.5) {
			w.finishCopy(m, p)
		}
	case !m.stranded:
		m.stranded = true
	case m.order.Reclone != "" && m.order.Winner != api.Position{} && m.order.Winner.Compare(m.log.end.Position) < 0:
		w.count(preservations)
		w.stop(m)
		m.content, m.systemID, m.log, m.stranded, m.precious, m.wiped = partial, "", wal{}, false, nil, true
	case m.order.Reclone == api.RecloneKeep:
		m.copying = true
	case m.order.Reclone == api.RecloneErase:
		w.checkErasure(m)
		w.stop(m)
		m.content, m.systemID, m.log, m.rewound, m.stranded = partial, "", wal{}, m.order.Epoch, false
	}
}

// continues is a standby's judgement that its data lies on the primary's history.
func (w *world) continues(p, m *member) bool {
	end := p.log.leaves(m.log.end.Epoch)
	shortened := m.promoted > m.joined && m.log.end.LSN < end
	return m.joined == m.order.Epoch || m.log.end.LSN <= end && !shortened
}

func (w *world) finishCopy(m, p *member) {
	w.checkPrecious(m, &p.log)
	switch {
	case m.copying:
		w.count(clonesBeside)
	case m.rewound == m.order.Epoch:
		w.count(rewinds)
	default:
		w.count(clones)
	}
	w.stop(m)
	m.content, m.systemID, m.log, m.joined = usable, p.systemID, p.log, m.order.Epoch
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
		if m.leads != 0 && (m.admitted || w.now-m.began > api.IsolationFactor*timeout) && w.isolated(m) {
			w.count(isolations)
			w.crashServer(m)
		}
	}
}

// isolated reports whether a primary must keep clients out, even if its commits wait for nobody.
func (w *world) isolated(m *member) bool {
	return w.now-m.contact >= api.IsolationFactor*m.order.Timeout
}

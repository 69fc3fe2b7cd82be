package sim

import (
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const resumeAfter = 5 * time.Second

// inquiry is a primary's question to the others, before it starts again.
type inquiry struct {
	epoch           int64
	since           time.Duration
	replied         set
	ahead, unbroken bool
}

// reopen takes a primary whose server has stopped a step towards leading again, or towards an election.
func (w *world) reopen(m *member) {
	watched := m.led == m.order.Epoch
	if m.whole || watched && (m.clean || len(m.order.Members) == 1) || w.sabotage == noDoubt {
		w.startPrimary(m)
		return
	}
	if m.verifying = true; m.epoch != m.order.Epoch {
		m.inquiry = inquiry{epoch: m.order.Epoch, since: w.now}
	}
	missing, age := w.inquire(m), w.now-m.since
	patience := timeout
	if m.clean && !m.unbroken && m.order.Witnesses > 0 {
		patience = api.BootGrace
	}
	switch {
	case !missing && !m.ahead && (watched || m.clean && m.inherited.Pod != m.pod || age > resumeAfter):
		w.count(resumptions)
		w.startPrimary(m)
	case m.ahead, missing && age > patience, !watched && !m.clean:
		m.fault, m.up, m.clean = api.FaultRestarted, true, false
	}
}

// inquire gathers replies, and reports whether any is still missing.
func (w *world) inquire(p *member) (missing bool) {
	for _, name := range p.order.Members {
		s := w.member(name)
		calls := s.ordered() && s.order.Role == api.Standby && s.order.Epoch == p.order.Epoch && s.order.Upstream.Address == p.pod && w.connected(s, p)
		if calls && (s.up || s.content == empty || s.content == partial) && w.prompt() {
			p.replied |= 1 << s.ordinal
			p.ahead, p.unbroken = p.ahead || s.log.end.LSN > p.log.end.LSN, p.unbroken || s.proven
		}
		missing = missing || s != p && !p.replied.has(s.ordinal)
	}
	return missing
}

package sim

import (
	"fmt"
	"strings"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// content is the state of a data directory.
type content string

const (
	empty  content = ""
	usable content = "usable"
	// partial is what a rewind or a clone leaves until it has finished. It has no identity to report.
	partial content = "partial"
	foreign content = "foreign"
)

// volume is all of a member that outlives its pod.
type volume struct {
	id       string
	order    api.Order
	content  content
	systemID string
	log      wal
	// promoted is the last epoch whose promotion finished here, and rewound the last that began a rewind.
	promoted, rewound int64
	// joined is the last epoch on whose history the log was found to lie.
	joined int64
	// clean means that a primary has shut down in order, and that no server has run since.
	clean bool
	// terminating means that the deletion of its claim is on its way.
	terminating bool
}

// server is one run of the database server. Its zero value is a server that is down.
type server struct {
	up bool

	// These are a standby's.
	fencedIn int64
	upstream *member
	caughtUp bool
	// proven means that it has caught up with some primary in this run.
	proven bool

	// These are a primary's. It goes on using them until its agent acts on a new order.
	leads    int64
	quorum   api.Quorum
	admitted bool
	// began is when it took office.
	began time.Duration
	// first is its own first write, mark its first under the order in force, acked its last commit, and sent
	// the last that a standby has received.
	first, mark, acked, sent api.LSN
}

// findings is the part of a report that the agent works out.
type findings struct {
	fault                            api.Fault
	position                         api.Position
	footing                          api.Footing
	verifying                        bool
	streaming                        set
	alone, silent, stranded, settled bool
}

// agent is one run of the agent, which takes its server with it when it ends.
type agent struct {
	server
	findings
	// inForce means that the server uses the stored order.
	inForce bool
	// contact is when a standby last heard its primary, or a primary was last vouched for.
	contact time.Duration
	// copying means that a clone is being made beside the data.
	copying bool

	// booted is when it started, and inherited the order that it then found.
	booted    time.Duration
	inherited api.Order
	// led is the last epoch in which it has run a primary, and whole means that the next may start as one.
	led   int64
	whole bool
	// spent is the last epoch in which an earlier run of a server may have told a position.
	spent int64
	inquiry
}

type member struct {
	ordinal int
	name    string
	// pod is a UID. It is empty while there is no pod, as volume.id is while there is no claim.
	pod                         string
	template                    int
	route                       api.Role
	leaving, cordoned, nodeDown bool
	// wiped means that it has lost a volume, and has not been cloned since.
	wiped bool
	// liar means that its disk has lost what it had flushed, and that it has lacked a commit ever since.
	liar bool
	// lied outlasts that, until it has streamed or led again.
	lied bool
	// precious holds the commits that an election has gone ahead without, and that its volume must keep.
	precious []record
	// copy is a snapshot of its volume, and boots the time before which its node cannot return.
	copy  volume
	boots time.Duration
	volume
	agent

	// accepted counts its orders, and reports holds all that it has told since the resource was created.
	accepted int
	reports  []*snapshot
}

// snapshot is a report, with the truth behind it.
type snapshot struct {
	api.Report
	key reportKey
	log wal
}

// reportKey changes whenever the report does.
type reportKey struct {
	findings
	pod, volume string
	content     content
	accepted    int
	up, ready   bool
}

// set holds ordinals.
type set uint16

func (s set) has(ordinal int) bool { return s&(1<<ordinal) != 0 }

func (m *member) alive() bool { return m.pod != "" && !m.nodeDown }

func (m *member) ordered() bool { return m.alive() && m.order.Pod == m.pod }

func (m *member) ready() bool { return m.up && !m.verifying && (m.leads == 0 || m.admitted) }

func (m *member) latest() *snapshot {
	if len(m.reports) == 0 {
		return nil
	}
	return m.reports[len(m.reports)-1]
}

func (w *world) accept(m *member, order api.Order) {
	if !m.alive() || order.Pod != m.pod || order.Volume != m.id || order.Precedes(m.order) {
		w.count(refusedOrders)
		return
	}
	if order.Equal(m.order) {
		return
	}
	if order.Epoch != m.order.Epoch || order.Role != m.order.Role || order.Pod != m.order.Pod {
		m.findings, m.contact, m.copying = findings{}, w.now, false
	}
	m.position, m.settled, m.inForce = api.Position{}, false, false
	m.order = order
	m.accepted++
}

var orderFields = api.OrderFields()

// publish makes a new report if anything in it has changed.
func (w *world) publish(m *member) {
	m.footing = w.footing(m)
	key := reportKey{m.findings, m.pod, m.id, m.content, m.accepted, m.up, m.ready()}
	if last := m.latest(); !m.alive() || last != nil && last.key == key {
		return
	}
	s := &snapshot{key: key, log: m.log, Report: api.Report{
		OrderFields: orderFields, Pod: m.pod, Volume: m.id, HasData: m.content != empty, SystemID: m.systemID, Order: m.order,
		Fault: m.fault, Alone: m.alone, Silent: m.silent,
		Progress: api.Progress{Phase: api.PhaseWaiting, Ready: m.ready(), Settled: m.settled, Position: m.position, Whole: m.position.LSN, Footing: m.footing, Stranded: m.stranded},
	}}
	switch {
	case m.verifying:
		s.Phase = api.PhaseVerifying
	case m.up:
		s.Phase = api.PhaseRunning
	}
	for _, other := range w.members {
		if m.streaming.has(other.ordinal) {
			s.Streaming = append(s.Streaming, other.name)
		}
	}
	m.reports = append(m.reports, s)
	if w.tracing {
		w.tracef("    %s reports %s", m.name, s)
	}
}

func (s *snapshot) String() string {
	words := []string{fmt.Sprintf("%s %d.%d, %s %s [%s] %s", s.Order.Role, s.Order.Epoch, s.Order.Revision, s.Phase, s.key.content, s.log, s.Fault)}
	for _, flag := range []struct {
		set  bool
		name string
	}{
		{s.Order.Pod != s.Pod, "new-pod"}, {s.Ready, "ready"}, {s.Settled, "settled"}, {s.Position.Epoch > 0, "fenced"},
		{s.Footing != "", string(s.Footing)}, {s.Alone, "alone"}, {s.Silent, "silent"}, {s.Stranded, "stranded"}, {len(s.Streaming) > 0, fmt.Sprint("streaming", s.Streaming)},
	} {
		if flag.set {
			words = append(words, flag.name)
		}
	}
	return strings.Join(words, " ")
}

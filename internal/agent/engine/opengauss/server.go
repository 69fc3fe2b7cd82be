package opengauss

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// reloadAgain is how soon a reload is repeated. The server drops one that finds its file locked.
const reloadAgain = 250 * time.Millisecond

// server is a running gaussdb.
type server struct {
	*postmaster.Server
	engine Engine
	dir    string
	log    serverLog
	role   api.Role
	// gated means that synchronous_standby_names has never been empty in this run.
	gated    atomic.Bool
	restarts *postmaster.Restarts

	// config is the latest, as far as it applies in this role, and files and stamp are made from it.
	config   engine.Config
	files    []conf.File
	stamp    string
	reloaded time.Time
	// listed are the peers in those files, and admitted those of the last that were seen in force.
	listed, admitted []string

	receiver
}

// adopt makes a configuration the one to use, and reports whether it is a new one.
func (s *server) adopt(config engine.Config) (changed bool) {
	if standbyNames(config) == "" {
		s.gated.Store(false)
	}
	s.attached = s.attached || config.Upstream != ""
	last := s.stamp
	if s.config = config; s.role == api.Primary {
		s.listed = config.Peers
	}
	s.files, s.stamp = s.engine.render(s.dir, config, s.links(config))
	return s.stamp != last
}

// links goes by the role that the server has. One that is yet to be promoted would try to follow its peers.
func (s *server) links(config engine.Config) links {
	if s.role == api.Standby {
		return s.engine.standbyLinks(config.Upstream, s.respell)
	}
	return s.engine.primaryLinks(config.Peers)
}

func (s *server) Configure(config engine.Config) error {
	if !s.adopt(config) {
		if conf.Holds(s.files[len(s.files)-1]) {
			return nil
		}
		s.gated.Store(false) // ALTER SYSTEM has edited our file, or the last write failed.
	}
	if err := conf.Write(s.files...); err != nil {
		return err
	}
	s.restarts.Want(config.Parameters, s.limits())
	s.reload()
	return nil
}

func (s *server) limits() postmaster.Limits { return limits.In(s.files[len(s.files)-1].Content) }

func (s *server) Err() error { return s.restarts.Explain(s.role, s.Server.Err()) }

func (s *server) reload() {
	s.reloaded = time.Now()
	s.Reload()
}

func (s *server) Observe(ctx context.Context) (state engine.State, err error) {
	conn, err := s.Session(ctx)
	if err == nil {
		err = s.query(ctx, conn, &state)
	}
	if err == nil && (state.Receiving || s.config.Upstream == "") {
		s.log.Forget()
	}
	state.Admission = engine.Admission{ByAddress: true, Peers: s.admitted}
	state.Complaint = s.log.Explain(err)
	if s.short(err == nil) {
		state.Stranded, state.Complaint = true, postmaster.ErrShortLog.Error()
	}
	return state, err
}

func (s *server) query(ctx context.Context, conn *pgx.Conn, state *engine.State) error {
	var stamp, names string
	if err := conn.QueryRow(ctx, "SELECT current_setting($1), current_setting('synchronous_standby_names')", conf.StampSetting).Scan(&stamp, &names); err != nil {
		return err
	}
	if err := s.restarts.Observe(ctx, conn, s.role, state); err != nil {
		return err
	}
	// A value that the server rejects does not keep it from taking the stamp.
	if state.Configured = stamp == s.stamp && names == standbyNames(s.config); state.Configured {
		s.admitted = s.listed
	} else if time.Since(s.reloaded) > reloadAgain {
		s.reload()
	}

	ha, err := readHA(ctx, conn)
	switch {
	case err != nil:
		return err
	case !strings.EqualFold(ha.role, string(s.role)):
		return postmaster.ErrWrongRole
	case s.role == api.Primary:
		return s.queryPrimary(ctx, conn, state)
	}
	replayed, err := readReplayed(ctx, conn)
	if state.End = replayed.LSN; err != nil || s.config.Upstream == "" {
		return err
	}
	state.Receiving, state.Stranded = ha.streams(), ha.stranded()
	state.Starved = !ha.streams() && !ha.unreachable()
	if !state.Configured {
		return nil
	}
	return s.attach(ctx, conn, state.Receiving)
}

func (s *server) queryPrimary(ctx context.Context, conn *pgx.Conn, state *engine.State) (err error) {
	if state.End, err = readFlushed(ctx, conn); err != nil {
		return err
	}
	var sender, flushed string
	rows, _ := conn.Query(ctx, "SELECT application_name, receiver_flush_location FROM pg_stat_replication WHERE state = 'Streaming' ORDER BY application_name")
	_, err = pgx.ForEachRow(rows, []any{&sender, &flushed}, func() error {
		member, ok := standbyOf(s.config.Member, sender)
		if position, err := postmaster.ParseLSN(flushed); ok && err == nil {
			state.Followers = append(state.Followers, engine.Follower{Member: member, Flushed: position})
		}
		return nil
	})
	return err
}

// RetainWAL drops the slots that no member needs. Standbys make their own. For one that is away, and for
// the archive, the primary keeps all that its cap allows, and every standby keeps what its primary does.
func (s *server) RetainWAL(ctx context.Context, needs []api.Need) ([]api.Need, error) {
	conn, err := s.Session(ctx)
	if err != nil {
		return nil, err
	}
	rows, _ := conn.Query(ctx, "SELECT slot_name FROM pg_replication_slots WHERE active = false")
	slots, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, slot := range slots {
		needed := s.role == api.Primary && slices.ContainsFunc(needs, func(need api.Need) bool {
			return isFellow(s.config.Member, need.Member) && alias(need.Member) == slot
		})
		if strings.HasPrefix(slot, postmaster.SlotPrefix) && !needed {
			if _, err := conn.Exec(ctx, "SELECT pg_drop_replication_slot($1)", slot); err != nil {
				return nil, fmt.Errorf("dropping a replication slot: %w", err)
			}
		}
	}
	return needs, err
}

// Stop waits for a frozen standby until wal_sender_timeout. Version 5 cannot end one stream without all.
func (s *server) Stop(ctx context.Context, _ string) { _ = s.Shutdown(ctx) }

// Abort kills a server that is held. Its threads would otherwise all run for a moment, and one may cancel a commit.
func (s *server) Abort() {
	if s.Held() {
		s.Signal(syscall.SIGKILL)
	}
	s.Server.Abort()
}

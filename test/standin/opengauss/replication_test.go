package main

import (
	"slices"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

const (
	health    = "SELECT local_role, db_state, detail_information FROM pg_stat_get_stream_replications()"
	streaming = "Standby|Normal|Normal"
	stranded  = "Standby|Need repair|WAL segment removed"
	contents  = "SELECT id FROM t ORDER BY id"
)

// newPair returns a primary with a table, and a standby that streams from it.
func newPair(t *testing.T, lines ...string) (a, b *member) {
	a, b = newMember(t, "a"), newMember(t, "b")
	a.configure(append(lines, a.channel(b))...)
	b.configure(b.channel(a))
	a.start("primary")
	a.addOwner()
	b.must("gs_ctl", "build", "-b", "full", "-q")
	b.start("standby")
	a.mustSQL("CREATE TABLE t (id bigint PRIMARY KEY); GRANT ALL ON t TO app")
	b.await(health, streaming)
	return a, b
}

func TestFailoverAndRejoin(t *testing.T) {
	t.Parallel()
	a, b := newPair(t)
	a.await("SELECT slot_name, active FROM pg_replication_slots", "b|t")
	client, err := a.connect("")
	a.check(err)
	_, err = client.Exec(t.Context(), "INSERT INTO t VALUES ($1)", 1)
	a.check(err)
	_, err = b.sql("SELECT disable_conn('prohibit_connection', '', 0)")
	wantRefusal(t, err, "could not add lock")

	// With its standby fenced, the primary acknowledges nothing.
	b.configure(b.channel(b))
	a.await("SELECT count(*) FROM pg_stat_replication", "0")
	unacknowledged := make(chan error)
	go func() {
		_, err := client.Exec(t.Context(), "INSERT INTO t VALUES (2)")
		unacknowledged <- err
	}()
	a.await("SELECT count(*) FROM pg_stat_activity WHERE query = 'INSERT INTO t VALUES (2)'", "1")
	a.stop(syscall.SIGINT)
	if err := <-unacknowledged; err == nil {
		t.Error("a commit succeeded without its standby")
	}

	b.must("gs_ctl", "failover", "-T", "5", "-W")
	b.await(health, "Primary|Normal|Normal")
	b.configure(b.channel(a))
	b.mustSQL("SET synchronous_commit = local; INSERT INTO t VALUES (3)")
	a.start("standby")
	a.await(health, stranded)
	_, err = a.run("gs_ctl", "build", "-b", "incremental", "-q", "-T", "6")
	wantRefusal(t, err, "the primary term 5 is smaller")
	a.must("gs_ctl", "build", "-b", "incremental", "-q")
	a.stop(syscall.SIGKILL)
	a.start("standby")
	a.await("SELECT term FROM pg_last_xlog_replay_location()", "5")

	client, err = b.connect("target_session_attrs=read-write")
	b.check(err)
	_, err = client.Exec(t.Context(), "INSERT INTO t VALUES (4)")
	b.check(err)
	reader, err := a.connect("")
	a.check(err)
	rows, _ := reader.Query(t.Context(), "SELECT id FROM t WHERE id BETWEEN $1 AND $2 ORDER BY id", 1, 10)
	if ids, err := pgx.CollectRows(rows, pgx.RowTo[int64]); err != nil || !slices.Equal(ids, []int64{1, 3, 4}) {
		t.Errorf("the old primary holds %v, %v; want 1, 3 and 4", ids, err)
	}
}

func TestClearingThePeersIsNoFence(t *testing.T) {
	t.Parallel()
	a, b := newPair(t)
	b.configure()
	a.mustSQL("INSERT INTO t VALUES (1)")
	b.await(contents, "1")
}

func TestCleanShutdownReachesTheStandby(t *testing.T) {
	t.Parallel()
	a, b := newPair(t)
	a.stop(syscall.SIGINT)
	a.start("pending")
	const position = "SELECT lsn FROM pg_last_xlog_replay_location()"
	end, err := a.sql(position)
	a.check(err)
	b.await(position, end)
}

func TestTheCapOverridesASlot(t *testing.T) {
	t.Parallel()
	a, b := newPair(t, "synchronous_standby_names = ''", "wal_keep_segments = 2", "max_size_for_xlog_prune = 32MB")
	b.stop(syscall.SIGINT)
	a.await("SELECT count(*) FROM pg_stat_replication", "0")
	for range 4 {
		a.mustSQL("SELECT pg_switch_xlog()")
	}
	b.start("standby")
	b.await(health, stranded)
}

func TestDefaultsThatBite(t *testing.T) {
	t.Parallel()
	a, b := newPair(t, "sync_config_strategy = all_node", "most_available_sync = on", "work_mem = 7MB")
	b.await("SELECT current_setting('work_mem'), current_setting('application_name')", "7MB|gsql")
	b.stop(syscall.SIGKILL)
	a.mustSQL("INSERT INTO t VALUES (1)")
	a.await(contents, "1")
}

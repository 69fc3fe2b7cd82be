package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// In each table, source is the file of openGauss that makes the refusal.

func TestCommandsAreRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	for _, tc := range []struct{ source, command, want string }{
		{"initdb.cpp", "gs_initdb -D new", "node name is mandatory"},
		{"initdb.cpp", "gs_initdb -D new --nodename=demo-0", "is invalid"},
		{"initdb.cpp", "gs_initdb -D new --nodename=a --data-checksums", "unrecognized option"},
		{"initdb.cpp", "gs_initdb -D new --nodename=a -w alllowercase", "three kinds"},
		{"initdb.cpp", "gs_initdb -D new --nodename=a -A scram-sha-256", "invalid authentication method"},
		{"initdb.cpp", "gs_initdb --nodename=a", "exists but is not empty"},
		{"postmaster.cpp", "gaussdb -M master", "-M is not recognized"},
		{"postmaster.cpp", "gaussdb -x", "invalid option"},
		{"postmaster.cpp", "gaussdb start", "invalid argument"},
		{"postmaster.cpp", "gaussdb -c port", "requires a value"},
		{"postmaster.cpp", "gaussdb -M primary -c max_wal_senders=0", "max_wal_senders was set at least 1"},
		{"postmaster.cpp", "gaussdb -c max_connections=10", "max_wal_senders must be less than max_connections"},
		{"guc.cpp", "gaussdb --unix-socket-directories=/tmp", "unrecognized configuration parameter"},
		{"pg_ctl.cpp", "gs_ctl promote", "unrecognized operation mode"},
		{"pg_ctl.cpp", "gs_ctl stop -m smart", "unrecognized shutdown mode"},
		{"pg_ctl.cpp", "gs_ctl failover -T two", "unexpected term"},
		{"pg_ctl.cpp", "gs_ctl failover", "does not exist"},
		{"pg_build.cpp", "gs_ctl build -b full -q", `invalid value for parameter "replconninfo"`},
		{"none", "gs_ctl switchover", "the stand-in does not model"},
	} {
		t.Run(tc.source+" "+tc.command, func(t *testing.T) {
			_, err := m.run(strings.Fields(tc.command)...)
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestSettingsAreRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	for _, tc := range []struct{ source, line, want string }{
		{"guc-file.l", "wal_keep_size = 1GB", `unrecognized configuration parameter "wal_keep_size"`},
		{"guc-file.l", "listen_addresses = *", "syntax error"},
		{"guc-file.l", "include 'missing.conf'", "could not open configuration file"},
		{"guc.cpp", "shared_buffers = 1gb", "invalid value"},
		{"guc.cpp", "comm_sctp_port = 7000", "unrecognized configuration parameter"},
		{"guc_memory.cpp", "max_process_memory = 1GB", "outside the valid range"},
		{"guc_storage.cpp", "wal_level = replica", "invalid value"},
		{"guc_storage.cpp", "replconninfo1 = 'host=10.0.0.1 port=5433'", "invalid value"},
		{"guc_storage.cpp", "replconninfo9 = ''", "unrecognized configuration parameter"},
		{"syncrep_scanner.l", "synchronous_standby_names = 'any 1 (a)'", "parser failed"},
		{"syncrep.cpp", "synchronous_standby_names = 'ANY 2 (a)'", "sync number"},
		{"syncrep.cpp", "synchronous_standby_names = 'ANY 1 (a, A)'", "duplicate"},
	} {
		t.Run(tc.source+" "+tc.line, func(t *testing.T) {
			m.configure(tc.line)
			_, err := m.run("gaussdb")
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestDirectoriesAreRefused(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		source, want string
		spoil        func(m *member)
	}{
		{"postmaster.cpp", "has group or world access", func(m *member) { m.check(os.Chmod(m.path(""), 0o750)) }},
		{"postmaster.cpp", "exit status 2", func(m *member) { m.write("build_completed.start", "") }},
		{"miscinit.cpp", "already exists", func(m *member) { m.start("normal") }},
		{"hba.cpp", "invalid authentication method", func(m *member) { m.write("pg_hba.conf", "host all all all scram-sha-256") }},
		{"hba.cpp", "requires SSL to be turned on", func(m *member) { m.write("pg_hba.conf", "hostssl all all all md5") }},
	} {
		t.Run(tc.source+" "+tc.want, func(t *testing.T) {
			m := newMember(t, "a")
			tc.spoil(m)
			_, err := m.run("gaussdb")
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestStateChangesAreRefused(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ source, mode, command, want string }{
		{"pg_ctl.cpp", "pending", "gs_ctl failover", "not in standby"},
		{"pg_ctl.cpp", "standby", "gs_ctl notify -M primary", "only support notify server in pending mode"},
		{"pg_ctl.cpp", "primary", "gs_ctl notify -M standby", "only support notify server in pending mode"},
		{"pg_ctl.cpp", "primary", "gs_ctl build -b full -q", "build cannot be executed"},
		{"pg_build.cpp", "standby", "gs_ctl build -b full -q", "could not connect to server"},
		{"postmaster.cpp", "pending", "gsql postgres -c CHECKPOINT", "can not accept connection in pending mode"},
	} {
		t.Run(tc.source+" "+tc.mode+" "+tc.command, func(t *testing.T) {
			m := newMember(t, "a")
			m.configure(m.channel(m))
			m.start(tc.mode)
			_, err := m.run(strings.Fields(tc.command)...)
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestStatementsAreRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	m.start("normal")
	m.mustSQL("CREATE ROLE app PASSWORD '" + password + "'; CREATE TABLE t (v text)")
	asApp := "SET ROLE app PASSWORD '" + password + "'; "
	for _, tc := range []struct{ source, sql, want string }{
		{"builtin_funcs.ini", "SELECT pg_current_wal_lsn()", "does not exist"},
		{"builtin_funcs.ini", "SELECT pg_create_physical_replication_slot('a')", "does not exist"},
		{"system_views.sql", "SELECT flush_lsn FROM pg_stat_replication", "does not exist"},
		{"gram.y", "SELECT EXISTS (SELECT FROM pg_roles)", "syntax error"},
		{"gram.y", `CREATE ROLE "my-app" PASSWORD DISABLE`, "invalid name"},
		{"gram.y", `CREATE DATABASE "a#b"`, "invalid name"},
		{"user.cpp", "CREATE ROLE other", "could not be NULL"},
		{"user.cpp", "ALTER ROLE app PASSWORD '" + password + "'", "should not equal to the old"},
		{"user.cpp", "ALTER ROLE app PASSWORD 'md5" + strings.Repeat("a", 32) + "'", "more than 32"},
		{"guc.cpp", "SET ROLE app", "set role denied"},
		{"guc.cpp", "SET synchronous_standby_names = ''", "cannot be changed now"},
		{"initdb.cpp", asApp + "CREATE TABLE mine (v text)", "permission denied for schema public"},
		{"aclchk.cpp", asApp + "SELECT v FROM t", "permission denied for relation t"},
		{"xact.cpp", "SELECT 1; CREATE DATABASE app", "multi-command string"},
		{"slot.cpp", "SELECT pg_create_physical_replication_slot('Upper', false)", "invalid character"},
		{"none", "VACUUM", "the stand-in does not model"},
	} {
		t.Run(tc.source+" "+tc.sql, func(t *testing.T) {
			_, err := m.sql(tc.sql)
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestLoginsAreRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	m.configure("password_encryption_type = 2")
	m.start("normal")
	m.mustSQL("CREATE USER hashed PASSWORD '" + password + "'")
	m.configure("failed_login_attempts = 1")
	m.addOwner()
	for _, tc := range []struct{ source, options, want string }{
		{"auth.cpp", "user=hashed", "unexpected message"},
		{"postmaster.cpp", "port=15433", "not for the gsql client"},
		{"postmaster.cpp", "max_protocol_version=3.2", "unsupported frontend protocol"},
		{"postinit.cpp", "application_name=gs_ctl", "internal maintenance tools"},
		{"postinit.cpp", "idle_session_timeout=0", "unrecognized configuration parameter"},
		{"auth.cpp", "password=wrong", "Invalid username/password"},
		{"auth.cpp", "", "The account has been locked"},
	} {
		t.Run(tc.source+" "+tc.options, func(t *testing.T) {
			_, err := m.connect(tc.options)
			wantRefusal(t, err, tc.want)
		})
	}
	_, err := m.run("gs_ctl", "query")
	m.check(err)
}

func TestReloadTakesWhatItCan(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	m.configure("work_mem = 1MB")
	m.start("normal")
	m.configure("work_mem = lots", "max_connections = 50", "wal_keep_segments = 3")
	const query = "SELECT current_setting('work_mem'), current_setting('max_connections'), current_setting('wal_keep_segments')"
	m.await(query, "1MB|200|3")
	m.stop(syscall.SIGINT)
}

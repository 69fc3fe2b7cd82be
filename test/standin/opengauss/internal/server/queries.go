package server

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// stateQueries ask the server about itself.
var stateQueries = []statement{
	{"SELECT 1 AS alive", "alive", 0, func(*session, []string) (rows, error) { return oneRow("1") }},
	{"SHOW transaction_read_only", "setting", 0, func(c *session, _ []string) (rows, error) {
		return oneRow(map[bool]string{true: "on", false: "off"}[c.readOnly()])
	}},
	{"SHOW ?", "setting", 0, (*session).show},
	{"SELECT current_setting(?), current_setting(?)", "setting setting", 0, (*session).show},
	{"SELECT name FROM pg_settings WHERE context = ?", "name", 0, func(_ *session, args []string) (found rows, _ error) {
		for name, setting := range settings.Table {
			if setting.Context == args[0] {
				found = append(found, []string{name})
			}
		}
		return found, nil
	}},
	{"SELECT 1 FROM pg_settings WHERE name = 'row_security'", "one", 0, func(*session, []string) (rows, error) { return nil, nil }},

	{"SELECT pg_is_in_recovery()", "recovering:bool", 0, func(c *session, _ []string) (rows, error) { return oneRow(truth(c.role == standby)) }},
	{"SELECT 1 WHERE pg_is_in_recovery()", "one", 0, func(c *session, _ []string) (rows, error) { return rowIf(c.role == standby, "1") }},
	{"SELECT local_role, db_state, detail_information FROM pg_stat_get_stream_replications()", "role state detail", 0, func(c *session, _ []string) (rows, error) {
		if c.role != standby || c.receiver.streaming {
			return oneRow(string(c.role), "Normal", "Normal")
		}
		return oneRow(string(c.role), "Need repair", cmp.Or(c.receiver.reason, "Connecting..."))
	}},
	{"SELECT pg_get_flush_lsn()", "lsn", admin, func(c *session, _ []string) (rows, error) {
		return oneRow(fmt.Sprintf("%08X/%08X", uint64(c.log.Last().End>>32), uint32(c.log.Last().End)))
	}},
	{"SELECT term, lsn FROM pg_last_xlog_replay_location()", "term lsn", 0, func(c *session, _ []string) (rows, error) {
		return oneRow(fmt.Sprint(c.term), c.replayed.String())
	}},
	{"SELECT term FROM pg_last_xlog_replay_location()", "term", 0, func(c *session, _ []string) (rows, error) { return oneRow(fmt.Sprint(c.term)) }},
	{"SELECT count(*) FROM pg_stat_get_wal_receiver()", "count:bigint", 0, func(c *session, _ []string) (rows, error) {
		return oneRow(map[bool]string{true: "1", false: "0"}[c.receiver.running])
	}},
	{"SELECT disconn_host, disconn_port, redo_finished FROM read_disable_conn_file()", "host port finished", admin, func(c *session, _ []string) (rows, error) {
		host, port := c.pin()
		return oneRow(host, port, strconv.FormatBool(!c.receiver.streaming && !c.paused))
	}},
	{
		"SELECT application_name, receiver_flush_location FROM pg_stat_replication WHERE state = 'Streaming' ORDER BY application_name",
		"name flushed", admin, func(c *session, _ []string) (found rows, _ error) {
			for _, sender := range c.senders {
				found = append(found, []string{"WalSender to Standby[" + sender.name() + "]", sender.flushed.String()})
			}
			return slices.SortedFunc(slices.Values(found), slices.Compare), nil
		},
	},

	{"SELECT slot_name FROM pg_replication_slots WHERE active = false", "name", 0, func(c *session, _ []string) (rows, error) {
		return c.slots(c.streamsTo)
	}},
	{"SELECT count(*) FROM pg_replication_slots", "count", 0, func(c *session, _ []string) (rows, error) {
		return count(c.slots(func(string) bool { return false }))
	}},
	{"SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?", "count", 0, func(c *session, args []string) (rows, error) {
		return count(c.slots(func(name string) bool { return name == args[0] }))
	}},
	{
		"SELECT sessionid::text, query_start::text FROM pg_stat_activity WHERE state = 'active' AND usename <> ?",
		"session start", admin, func(c *session, args []string) (found rows, _ error) {
			for other := range c.sessions {
				if !other.began.IsZero() && other.user != args[0] {
					found = append(found, []string{fmt.Sprintf("%p", other), other.began.String()})
				}
			}
			return found, nil
		},
	},

	{"SELECT rolpassword, rolcanlogin FROM pg_authid WHERE rolname = ?", "password login:bool", admin, func(c *session, args []string) (rows, error) {
		if account := c.log.Catalog.Roles[args[0]]; account != nil {
			return oneRow(account.Hash, "t")
		}
		return nil, nil
	}},
	{"SELECT datname FROM pg_database WHERE datname = ?", "name", 0, func(c *session, args []string) (rows, error) {
		return rowIf(c.log.Catalog.Databases[args[0]] != nil, args[0])
	}},
	{
		"SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate AND datname <> ? ORDER BY oid LIMIT ?",
		"name", 0, func(c *session, args []string) (found rows, _ error) {
			for name := range c.log.Catalog.Databases {
				if name != args[0] {
					found = append(found, []string{name})
				}
			}
			return found, nil
		},
	},
	{"SELECT datname, oid, dattablespace FROM pg_database", "name oid:oid tablespace:oid", 0, func(*session, []string) (rows, error) {
		return oneRow("postgres", "1", "1663") // No other database has a folder.
	}},
	{"SELECT pg_tablespace_location(oid) FROM pg_tablespace WHERE NOT relative AND oid >= 16384", "location", 0, func(*session, []string) (rows, error) {
		return nil, nil
	}},
}

func rowIf(wanted bool, value string) (rows, error) {
	if !wanted {
		return nil, nil
	}
	return oneRow(value)
}

func count(found rows, err error) (rows, error) { return rows{{strconv.Itoa(len(found))}}, err }

// setting returns the session's own value, or else the server's.
func (c *session) setting(name string) string { return cmp.Or(c.own[name], c.config.Get(name)) }

func (c *session) show(names []string) (rows, error) {
	var values []string
	for _, name := range names {
		if _, known := settings.Table[name]; !known && c.setting(name) == "" {
			return nil, fmt.Errorf("unrecognized configuration parameter %q", name)
		}
		values = append(values, c.setting(name))
	}
	return oneRow(values...)
}

func (s *server) slots(skip func(name string) bool) (names rows, _ error) {
	slots, err := os.ReadDir(s.path(store.SlotDir))
	for _, slot := range slots {
		if !skip(slot.Name()) {
			names = append(names, []string{slot.Name()})
		}
	}
	return names, err
}

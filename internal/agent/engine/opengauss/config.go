package opengauss

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
)

const (
	// defaultMemory is assumed for a container that has neither a limit nor a request.
	defaultMemory = 2 << 30
	// sessionsMegabytes is what the server takes with 200 sessions, beside shared_buffers.
	sessionsMegabytes = 1792
	// reserveMegabytes is what the server's guard sets aside for max_wal_senders, and they never take.
	reserveMegabytes = 872
)

// memoryEngine keeps the in-memory table engine, which cannot be turned off, from claiming most of the
// node's memory, and from asking for privileges.
const memoryEngine = "enable_numa = false\nmax_mot_global_memory = 128 MB\nmax_mot_local_memory = 64 MB\n"

// These files in RunDir hold a certificate and its key. They are read at each connection, so the two must
// change together.
const serverPair, memberPair = "server.pem", "member.pem"

// render returns the files for a configuration and their stamp. The settings are one flat file in the
// data directory, as gs_ctl reads no other, and name each setting once, as the server applies every line.
func (e Engine) render(dir string, config engine.Config, peers links) (files []conf.File, stamp string) {
	files = []conf.File{
		{Path: e.secret(serverPair), Content: config.Files.ServerCert + "\n" + config.Files.ServerKey},
		{Path: e.secret(memberPair), Content: config.Files.MemberCert + "\n" + config.Files.MemberKey},
		{Path: e.secret(api.AuthorityFile), Content: config.Files.Authority},
		{Path: e.secret(api.ServerTrustFile), Content: config.Files.ServerTrust},
		{Path: filepath.Join(dir, "mot.conf"), Content: memoryEngine},
		{Path: filepath.Join(dir, api.AccessFile), Content: access(config)},
	}
	sample, _ := imageSample() // No server starts without it.
	// The ConfigMap and the user may override sizing, but not safety.
	settings := conf.Merge(conf.Format(e.sizing()...), config.Files.Settings, conf.FormatAll(config.Parameters.Settings),
		conf.Format(sample.Libraries(config.Parameters.Settings[conf.Preloaded])...),
		conf.Format(e.required(config)...), conf.Format(peers.settings()...), conf.Format(retention(config)...))
	return conf.Stamp(files, conf.File{Path: filepath.Join(dir, api.SettingsFile), Content: settings})
}

// secret returns the path of a file for TLS. The server refuses one that its group may read, as a Secret's is.
func (e Engine) secret(name string) string { return filepath.Join(e.RunDir, name) }

// sizing replaces defaults that assume 12 GB of memory and a large disk.
func (e Engine) sizing() []conf.Setting {
	megabytes := min(cmp.Or(e.Memory, defaultMemory)>>20, 1<<20)
	size := func(n int64) string { return fmt.Sprintf("%dMB", n) }
	// Each partition of the commit logs has up to 2 MB of buffers, and by default there are 768.
	partitions := min(max(megabytes>>11, 1), 16)
	return []conf.Setting{
		// The server's own guard fails a query where the kernel would kill the server. It turns itself
		// off unless 2 GB remain beside the buffers.
		{"max_process_memory", size(max(megabytes*9/10+reserveMegabytes, 2<<10))},
		{"enable_memory_limit", onOff(megabytes >= 4<<10)},
		{"shared_buffers", size(max(min(megabytes/4, megabytes-sessionsMegabytes), min(megabytes/8, 128), 32))},
		{"effective_cache_size", size(max(megabytes*3/4, 32))},
		{"work_mem", size(min(max(megabytes>>9, 4), 64))},
		{"max_connections", "250"}, // Senders and the agent take some, and 200 remain.
		{"num_internal_lock_partitions", fmt.Sprintf("CLOG_PART=%d,CSNLOG_PART=%[1]d,LOG2_LOCKTABLE_PART=4,TWOPHASE_PART=1,FASTPATH_PART=20", partitions)},
		{"cstore_buffers", "16MB"},
		{"wal_buffers", "16MB"},
		{"wal_receiver_buffer_size", "16MB"},
		{"data_replicate_buffer_size", "4MB"},
		{"max_prepared_transactions", "0"},
		{"max_locks_per_transaction", "64"},
		{"local_syscache_threshold", "16MB"},
		{"global_syscache_threshold", "64MB"},
		{"wal_file_init_num", "1"},
		// These keep statistics and reports in memory or on the volume, without a bound that fits either.
		{"asp_sample_num", "10"},
		{"enable_asp", "off"},
		{"enable_stmt_track", "off"},
		{"use_workload_manager", "off"},
		{"audit_enabled", "off"},
		{"enable_alarm", "off"},
		{"enable_bbox_dump", "off"},
		{"gs_clean_timeout", "0"}, // The full edition's cleaner would log in over TCP, and be refused.
	}
}

// required returns the settings that replication, safety or the agent itself depend on.
func (e Engine) required(config engine.Config) []conf.Setting {
	return []conf.Setting{
		{"pgxc_node_name", nodeName},
		{"application_name", alias(config.Member)},
		{"listen_addresses", e.Listen},
		{"local_bind_address", e.Address},
		{"port", strconv.Itoa(api.SQLPort)},
		{"unix_socket_directory", e.RunDir},
		// Each open transaction holds one of the pool's workers, and new sessions wait for the pool to grow.
		{"enable_thread_pool", "off"},
		{"ssl", "on"}, // Even with no certificate, as only then can a rule demand one.
		{"ssl_cert_file", e.secret(serverPair)},
		{"ssl_key_file", e.secret(serverPair)},
		{"ssl_ca_file", e.secret(api.AuthorityFile)},

		{"logging_collector", "off"},
		{"log_destination", "stderr"},
		{"log_line_prefix", logPrefix},
		{"log_hostname", "off"},
		{"log_min_messages", "warning"},
		{"lc_messages", "C"},
		{"track_activities", "on"},

		{"fsync", "on"},
		{"wal_level", "hot_standby"},
		{"hot_standby", "on"},
		{"enable_stream_replication", "on"},
		{"max_wal_senders", "26"}, // One for each standby, and two for each build.
		{"max_replication_slots", "20"},
		{"synchronous_commit", "on"},
		{"synchronous_standby_names", standbyNames(config)},
		{"most_available_sync", "off"},
		{"sync_config_strategy", "none_node"},
		{"enable_xlog_prune", "on"},
		// Only serial replay is known to have ended when the server says so.
		{"recovery_max_workers", "1"},
		{"recovery_parse_workers", "1"},

		// Stock drivers speak md5 and not the server's sha256. A password that is given as its hash
		// passes neither the rules for complexity nor those for reuse.
		{"password_encryption_type", "1"},
		{"password_policy", "0"},
		{"password_reuse_time", "0"},
		{"password_reuse_max", "0"},
		// Otherwise ten wrong passwords from anyone lock the application out, and so do ninety days.
		{"failed_login_attempts", "0"},
		{"password_effect_time", "0"},
		{"password_notify_time", "0"},
		{"session_timeout", "0"},
	}
}

func standbyNames(config engine.Config) string {
	if config.Role == api.Standby {
		return "nobody" // So commits wait from the instant of a promotion.
	}
	if config.Quorum.Acks == 0 {
		return ""
	}
	names := make([]string, len(config.Quorum.Standbys))
	for i, member := range config.Quorum.Standbys {
		names[i] = alias(member)
	}
	return fmt.Sprintf("ANY %d (%s)", config.Quorum.Acks, strings.Join(names, ", "))
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

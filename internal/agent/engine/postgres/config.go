package postgres

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/durable"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// stampSetting holds a hash of the configuration, so that a query tells which one is in force.
const stampSetting = "dbwright.stamp"

type file struct{ path, content string }

type setting struct{ name, value string }

// render returns the files for a configuration and their stamp. The settings come last, so that a
// server which shows the stamp has seen all the others.
func (e Engine) render(config engine.Config) (files []file, stamp string) {
	in := config.Files
	files = []file{
		{e.secret(api.AuthorityFile), in.Authority},
		{e.secret(api.MemberCertFile), in.MemberCert},
		{e.secret(api.MemberKeyFile), in.MemberKey},
		{e.secret(api.ServerTrustFile), in.ServerTrust},
		{e.secret(api.ServerCertFile), in.ServerCert},
		{e.secret(api.ServerKeyFile), in.ServerKey},
		{filepath.Join(e.ConfigDir, api.AccessFile), access(config)},
	}
	// Of two lines for one setting the later wins: the ConfigMap may override sizing, but not safety.
	settings := format(e.sizing()...) + in.Settings + "\n" + format(e.required(config)...)
	stamp = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, files, settings)))
	settings += format(setting{stampSetting, stamp})
	return append(files, file{filepath.Join(e.ConfigDir, api.SettingsFile), settings}), stamp
}

// secret is where the server reads a certificate or key. It is a copy, because the server is
// particular about a key's owner and mode, and a Secret volume cannot always oblige.
func (e Engine) secret(name string) string { return filepath.Join(e.RunDir, name) }

func (e Engine) sizing() []setting {
	if e.Memory == 0 {
		return nil
	}
	megabytes := min(e.Memory>>20, 1<<22)
	return []setting{
		{"shared_buffers", fmt.Sprintf("%dMB", max(megabytes/4, 16))},
		{"effective_cache_size", fmt.Sprintf("%dMB", max(megabytes*3/4, 16))},
	}
}

// required returns the settings that replication, safety or the agent itself depend on.
func (e Engine) required(config engine.Config) []setting {
	var source, slot string
	if config.Role == api.Standby && config.Upstream != "" {
		source, slot = e.conninfo(config.Upstream, config.Member), slotName(config.Member)
	}
	return []setting{
		{"listen_addresses", "*"},
		{"hba_file", filepath.Join(e.ConfigDir, api.AccessFile)},
		{"ssl", "on"},
		{"ssl_cert_file", e.secret(api.ServerCertFile)},
		{"ssl_key_file", e.secret(api.ServerKeyFile)},
		{"ssl_ca_file", e.secret(api.AuthorityFile)},
		{"logging_collector", "off"},
		{"log_destination", "stderr"},
		{"log_line_prefix", logPrefix},
		{"log_error_verbosity", "default"},
		{"lc_messages", "C"},
		{"fsync", "on"},
		{"full_page_writes", "on"},
		{"hot_standby", "on"},
		{"synchronous_commit", "on"},
		{"synchronous_standby_names", standbyNames(config)},
		// A crash then passes through the agent, which admits no client until the quorum is back.
		{"restart_after_crash", "off"},
		{"primary_conninfo", source},
		{"primary_slot_name", slot},
	}
}

func access(config engine.Config) string {
	rules := "local all,replication " + Superuser + " peer\nhostssl replication,postgres " + api.MemberName + " all cert\n"
	if config.AdmitClients {
		rules += config.Files.Access
	}
	return rules
}

func standbyNames(config engine.Config) string {
	quorum := config.Quorum
	if config.Role == api.Standby {
		return "nobody" // So commits wait from the instant of a promotion, with no checkpoint to say so.
	}
	if quorum.Acks == 0 {
		return ""
	}
	names := make([]string, len(quorum.Standbys))
	for i, name := range quorum.Standbys {
		names[i] = pgx.Identifier{name}.Sanitize()
	}
	return fmt.Sprintf("ANY %d (%s)", quorum.Acks, strings.Join(names, ", "))
}

// conninfo describes a replication connection. The primary is dialled by IP, so its certificate is
// checked against the authority and not against a name.
func (e Engine) conninfo(address, name string) string {
	var pairs []string
	for _, s := range []setting{
		{"host", address},
		{"port", strconv.Itoa(api.SQLPort)},
		{"user", api.MemberName},
		{"application_name", name},
		{"sslmode", "verify-ca"},
		{"sslrootcert", e.secret(api.ServerTrustFile)},
		{"sslcert", e.secret(api.MemberCertFile)},
		{"sslkey", e.secret(api.MemberKeyFile)},
		{"connect_timeout", "5"},
		// A WAL receiver ignores connect_timeout, and would dial a silent address for two minutes.
		{"tcp_user_timeout", "10000"},
		{"keepalives_idle", "5"},
		{"keepalives_interval", "5"},
	} {
		pairs = append(pairs, s.name+"="+quote(s.value))
	}
	return strings.Join(pairs, " ")
}

// quote makes a value text, both in a configuration file and in a connection string.
func quote(value string) string { return "'" + escaper.Replace(value) + "'" }

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`)

func format(settings ...setting) string {
	var text strings.Builder
	for _, s := range settings {
		fmt.Fprintf(&text, "%s = %s\n", s.name, quote(s.value))
	}
	return text.String()
}

// write skips the files that are right already, so that a server can restart on a full disk.
func write(files []file) error {
	for _, f := range files {
		if old, err := os.ReadFile(f.path); err == nil && string(old) == f.content {
			// Mounting a volume may open its files to the pod's fsGroup, and the server refuses such a key.
			if err := os.Chmod(f.path, 0o600); err != nil {
				return err
			}
			continue
		}
		if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
			return err
		}
		if err := durable.WriteFile(f.path, []byte(f.content)); err != nil {
			return err
		}
	}
	return nil
}

package postgres

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// render returns the files for a configuration and their stamp.
func (e Engine) render(config engine.Config) (files []conf.File, stamp string) {
	in := config.Files
	files = []conf.File{
		{Path: e.secret(api.AuthorityFile), Content: in.Authority},
		{Path: e.secret(api.MemberCertFile), Content: in.MemberCert},
		{Path: e.secret(api.MemberKeyFile), Content: in.MemberKey},
		{Path: e.secret(api.ServerTrustFile), Content: in.ServerTrust},
		{Path: e.secret(api.ServerCertFile), Content: in.ServerCert},
		{Path: e.secret(api.ServerKeyFile), Content: in.ServerKey},
		{Path: filepath.Join(e.ConfigDir, api.AccessFile), Content: access(config)},
	}
	// Of two lines for one setting the later wins: the ConfigMap and the user may override sizing, but not safety.
	image, _ := imageTemplates() // No server starts without them.
	settings := image.sample.OfLibraries() + conf.Format(append(e.sizing(), inPlace()...)...) + in.Settings + "\n" + conf.FormatAll(config.Parameters.Settings) +
		conf.Format(image.sample.Libraries(config.Parameters.Settings[conf.Preloaded])...) + conf.Format(e.required(config)...)
	return conf.Stamp(files, conf.File{Path: filepath.Join(e.ConfigDir, api.SettingsFile), Content: settings})
}

// secret is where the server reads a certificate or key. It is a copy, because the server is
// particular about a key's owner and mode, and a Secret volume cannot always oblige.
func (e Engine) secret(name string) string { return filepath.Join(e.RunDir, name) }

func (e Engine) sizing() []conf.Setting {
	if e.Memory == 0 {
		return nil
	}
	megabytes := min(e.Memory>>20, 1<<22)
	return []conf.Setting{
		{"shared_buffers", fmt.Sprintf("%dMB", max(megabytes/4, 16))},
		{"effective_cache_size", fmt.Sprintf("%dMB", max(megabytes*3/4, 16))},
	}
}

// required returns the settings that replication, safety or the agent itself depend on.
func (e Engine) required(config engine.Config) []conf.Setting {
	var source, slot string
	if config.Role == api.Standby && config.Upstream != "" {
		source, slot = e.conninfo(config.Upstream, config.Member), postmaster.SlotName(config.Member)
	}
	return []conf.Setting{
		{"listen_addresses", e.Listen},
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
	rules := "local all,replication " + Superuser + " peer\n"
	if config.Role == api.Primary { // Any other would pass on a log that no election has judged.
		rules += "hostssl replication,postgres " + api.MemberName + " all cert\n"
	}
	if config.AdmitClients {
		// The user's rules must admit nobody as the superuser, as a member, or as a standby of another name.
		guards := []string{"host all " + Superuser + "," + api.MemberName + " all reject", "host replication all all reject"}
		rules += conf.Rules(config.Parameters.Rules, guards...) + config.Files.Access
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
	for _, s := range []conf.Setting{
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
		pairs = append(pairs, s.Name()+"="+conf.Quote(s.Value()))
	}
	return strings.Join(pairs, " ")
}

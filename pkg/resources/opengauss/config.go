package opengauss

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
)

const settings = `# Each clone needs two senders and each standby one.
max_wal_senders = 20
max_replication_slots = 20

# WAL fits the volume even while a standby is away. One that falls further behind is cloned again.
max_wal_size = %dMB
min_wal_size = 32MB
max_slot_wal_keep_size = %dMB

# Notice a silent peer, and find it again, soon.
wal_sender_timeout = 10s
wal_receiver_timeout = 10s
wal_retrieve_retry_interval = 500ms
tcp_keepalives_idle = 60

# The pod asks for no huge pages, and some runtimes kill a process that takes one all the same.
huge_pages = off

ssl_min_protocol_version = 'TLSv1.2'
password_encryption = 'scram-sha-256'
dynamic_shared_memory_type = posix
default_text_search_config = 'pg_catalog.english'
timezone = 'UTC'
log_timezone = 'UTC'
`

const access = "hostssl all all all scram-sha-256\n"

// ConfigMap returns the servers' settings for volumes of that many bytes. It also publishes the
// certificates that verify the servers, so that a client needs no access to a private key.
func ConfigMap(m Model, volume int64, serverTrust []byte) *corev1.ConfigMap {
	megabytes := min(volume>>20, 1<<30)
	return &corev1.ConfigMap{
		ObjectMeta: m.Names.Meta(m.Names.Config()),
		Data: map[string]string{
			api.SettingsFile:  fmt.Sprintf(settings, min(max(megabytes/8, 64), 16<<10), max(megabytes/4, 64)),
			api.AccessFile:    access,
			api.AuthorityFile: string(serverTrust),
		},
	}
}

package opengauss

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// ConfigMap returns the servers' settings for volumes of that many bytes. It also publishes the
// certificates that verify the servers, so that a client needs no access to a private key.
func ConfigMap(m Model, volume int64, serverTrust []byte) *corev1.ConfigMap {
	flavour, megabytes := flavours[m.Engine], min(volume>>20, 1<<30)
	return &corev1.ConfigMap{
		ObjectMeta: m.Names.Meta(m.Names.Config()),
		Data: map[string]string{
			api.SettingsFile:  flavour.settings(min(max(megabytes/8, 64), 16<<10), max(megabytes/4, 64)),
			api.AccessFile:    flavour.access,
			api.AuthorityFile: string(serverTrust),
		},
	}
}

package agent

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// config joins an order with the files that the kubelet keeps up to date. A standby gets its upstream
// only once its data is known to lie on that primary's history: one that has diverged would acknowledge
// positions of its own log.
func (a *Agent) config(order api.Order, admitClients bool) (engine.Config, error) {
	files, err := ReadFiles(a.ConfigDir, a.CertsDir)
	config := engine.Config{Member: a.Member, Role: api.Standby, AdmitClients: true, Files: files}
	if order.Role == api.Primary {
		config.Role, config.Quorum, config.AdmitClients = api.Primary, order.Quorum, admitClients
		config.Epoch, config.Peers = order.Epoch, a.peers(order)
	} else if a.volume.lineage().Epoch == order.Epoch {
		config.Upstream = order.Upstream.Address
	}
	return config, err
}

// ReadFiles reads the mounts of the cluster's ConfigMap and of the members' Secret.
func ReadFiles(configDir, certsDir string) (engine.Files, error) {
	var errs []error
	read := func(dir, name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		errs = append(errs, err)
		return string(data)
	}
	files := engine.Files{
		Settings:    read(configDir, api.SettingsFile),
		Access:      read(configDir, api.AccessFile),
		Authority:   read(certsDir, api.AuthorityFile),
		MemberCert:  read(certsDir, api.MemberCertFile),
		MemberKey:   read(certsDir, api.MemberKeyFile),
		ServerTrust: read(certsDir, api.ServerTrustFile),
		ServerCert:  read(certsDir, api.ServerCertFile),
		ServerKey:   read(certsDir, api.ServerKeyFile),
	}
	return files, errors.Join(errs...)
}

// serverConfig keeps a primary's server a standby, with no clients, until it is known to hold its whole log. It leaves
// a standby without an upstream while its primary inquires.
func (s *supervisor) serverConfig(order api.Order, leads, admitClients bool) (engine.Config, error) {
	s.asked = s.lastWord(order).Inquiry
	if order.Role != api.Primary || leads {
		config, err := s.config(order, admitClients)
		if s.asked != "" {
			config.Upstream = ""
		}
		return config, err
	}
	order.Role = api.Fenced
	config, err := s.config(order, false)
	config.AdmitClients = false
	return config, err
}

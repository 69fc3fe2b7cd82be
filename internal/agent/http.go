package agent

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// ProbeHandler serves the kubelet.
func (a *Agent) ProbeHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+api.ReadyPath, func(w http.ResponseWriter, _ *http.Request) {
		if report, _ := a.report.get(); !report.Ready {
			http.Error(w, string(report.Phase), http.StatusServiceUnavailable)
		}
	})
	return mux
}

// ControlHandler serves the controller. It must be served with ControlTLS.
func (a *Agent) ControlHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT "+api.OrderPath, a.putOrder)
	mux.HandleFunc("GET "+api.ReportsPath, a.streamReports)
	return mux
}

func (a *Agent) putOrder(w http.ResponseWriter, r *http.Request) {
	var order api.Order
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, api.MaxMessage)).Decode(&order); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if err := a.accept(order); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

func (a *Agent) streamReports(w http.ResponseWriter, r *http.Request) {
	for {
		report, changed := a.report.get()
		if json.NewEncoder(w).Encode(report) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

// ControlTLS admits the controller and nobody else, not even another member. It reads the certificates
// at each handshake, so renewed ones need no restart.
func (a *Agent) ControlTLS() *tls.Config {
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		own, err := tls.LoadX509KeyPair(filepath.Join(a.CertsDir, api.MemberCertFile), filepath.Join(a.CertsDir, api.MemberKeyFile))
		if err != nil {
			return nil, err
		}
		authority, err := os.ReadFile(filepath.Join(a.CertsDir, api.AuthorityFile))
		if err != nil {
			return nil, err
		}
		clients := x509.NewCertPool()
		clients.AppendCertsFromPEM(authority)
		return &tls.Config{
			MinVersion:   tls.VersionTLS13,
			NextProtos:   []string{"h2"},
			Certificates: []tls.Certificate{own},
			ClientCAs:    clients,
			ClientAuth:   tls.RequireAndVerifyClientCert,
			VerifyConnection: func(state tls.ConnectionState) error {
				if state.PeerCertificates[0].Subject.CommonName != api.ControllerName {
					return errors.New("only the controller may talk to an agent")
				}
				return nil
			},
		}, nil
	}}
}

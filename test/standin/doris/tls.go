package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
)

// mutualTLS gives the settings for a frontend and for its script, or nil if c asks for no TLS.
// Each side checks the other's authority, but not its name.
func mutualTLS(c config) (*tls.Config, error) {
	if c["enable_tls"] != "true" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(c["tls_certificate_path"], c["tls_private_key_path"])
	if err != nil {
		return nil, err
	}
	authority, err := os.ReadFile(c["tls_ca_certificate_path"])
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(authority) {
		return nil, errors.New("tls_ca_certificate_path holds no certificate")
	}
	return &tls.Config{
		Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert, InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}})
			return err
		},
	}, nil
}

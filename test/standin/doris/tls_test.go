package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

// selfSigned gives the settings for a certificate that is its own authority.
func (f *fixture) selfSigned() config {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	f.check(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	f.check(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	f.check(err)
	file := filepath.Join(f.TempDir(), "tls.pem")
	f.check(writeFile(file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))
	return config{"enable_tls": "true", "tls_certificate_path": file, "tls_private_key_path": file, "tls_ca_certificate_path": file}
}

func TestTLS(t *testing.T) {
	f := newFixture(t, firstRelease, false)
	secured, query := *f.frontend, f.listen()
	var err error
	secured.secure, err = mutualTLS(f.selfSigned())
	f.check(err)
	go each(secured.serve)(query)
	f.script.port = fmt.Sprint(nodeAt(query).Port)
	if _, err := f.connect(rootUser, ""); err == nil {
		t.Error("a client logged in without TLS")
	}

	f.script.secure, err = mutualTLS(f.selfSigned())
	f.check(err)
	f.script.secure.VerifyConnection = nil
	if _, err := f.connect(rootUser, ""); err == nil {
		t.Error("a client logged in with another authority's certificate")
	}

	f.script.secure = secured.secure
	f.client, err = f.connect(rootUser, "")
	f.check(err)
	if all := f.frontends(); len(all) != 1 || !all[0].Master {
		t.Errorf("got %+v, want the master", all)
	}
}

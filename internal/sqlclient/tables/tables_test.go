package tables

import (
	"crypto/tls"
	"crypto/x509"
	"testing"
	"time"

	"github.com/dbwright/dbwright/internal/pki"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOnlyTheClustersOwnServerIsTrusted(t *testing.T) {
	authority := func() *pki.Authority { return must(pki.NewAuthority("cluster", time.Now())) }
	own, other := authority(), authority()
	for issuer, trusted := range map[*pki.Authority]bool{own: true, other: false} {
		pair := must(issuer.Issue(pki.Identity{Name: "server", Hosts: []string{"any.example"}}, time.Now()))
		shown := tls.ConnectionState{PeerCertificates: []*x509.Certificate{must(tls.X509KeyPair(pair.Cert, pair.Key)).Leaf}}
		if err := (Primary{Trust: own.Cert}).verify(shown); (err == nil) != trusted {
			t.Errorf("trusted is %v, but got %v", trusted, err)
		}
	}
}

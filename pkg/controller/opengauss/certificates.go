package opengauss

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/pki"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// syncCertificates keeps the cluster's authority and the certificates that members mount. A user's
// certificate is copied there, so that a broken one leaves the last good one in use.
func (p *pass) syncCertificates(ctx context.Context) error {
	now := time.Now()
	err := p.syncAuthority(ctx, now)
	if p.authority == nil {
		return err
	}
	return errors.Join(err, p.syncMemberCerts(ctx, now))
}

func (p *pass) syncMemberCerts(ctx context.Context, now time.Time) error {
	live, err := p.secrets.Owned(ctx, p.owner, p.model.Names.MemberCerts())
	if err != nil {
		return err
	}
	held := resources.CertificatesIn(dataOf(live))
	identity := pki.Identity{Name: api.MemberName, Hosts: append(resources.Hosts(p.model), api.AgentHost)}
	member, renewAt, err := p.authority.Renew(held.Member, identity, now)
	if err != nil {
		return err
	}
	p.report.After(renewAt.Sub(now))

	want := resources.Certificates{Authority: p.authority.Cert, Member: member, Server: member, ServerTrust: p.authority.Cert}
	var unusable error
	if name := p.og.Spec.TLS.SecretName; name != "" {
		if _, err := pki.Verify(held.Server, held.ServerTrust, now); err == nil {
			want.Server, want.ServerTrust = held.Server, held.ServerTrust
		}
		unusable = p.useServerCertificate(ctx, name, &want, now)
	}
	if _, err := p.secrets.ApplyOver(ctx, p.owner, live, resources.MemberCerts(p.model, want)); err != nil {
		return errors.Join(unusable, err)
	}
	p.serverTrust = want.ServerTrust
	return unusable
}

func (p *pass) useServerCertificate(ctx context.Context, name string, want *resources.Certificates, now time.Time) error {
	secret, err := p.userSecrets.Get(ctx, p.og.Namespace, name)
	if err != nil {
		return err
	}
	if secret == nil {
		return status.Problemf(status.ReasonSecretMissing, "spec.tls.secretName: Secret %s does not exist", name)
	}
	for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey, api.AuthorityFile} {
		if len(secret.Data[key]) == 0 {
			return status.Problemf(status.ReasonSecretInvalid, "Secret %s: %s is missing", name, key)
		}
	}
	pair, trust := resources.PairIn(secret.Data), secret.Data[api.AuthorityFile]
	leaf, err := pki.Verify(pair, trust, now)
	if err != nil {
		problem := status.Problemf(status.ReasonSecretInvalid, "Secret %s: standbys could not verify tls.crt with the root in ca.crt: %v", name, err)
		problem.Again = status.Recheck // It may not be valid yet.
		return problem
	}
	p.report.After(leaf.NotAfter.Sub(now) + time.Second)
	// Standbys also trust our own authority, which the primary may still be using.
	want.Server, want.ServerTrust = pair, slices.Concat(p.authority.Cert, pki.Certificates(trust))
	return nil
}

func dataOf(secret *corev1.Secret) map[string][]byte {
	if secret == nil {
		return nil
	}
	return secret.Data
}

package opengauss

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/pki"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// syncAuthority loads the authority, or makes one if there is nothing to lose. It outlives the resource, since
// clients may pin it. After a bad edit there may be both an authority and a problem.
func (p *pass) syncAuthority(ctx context.Context, now time.Time) error {
	live, err := p.secrets.Owned(ctx, p.keeper, p.model.Names.Authority())
	if err != nil {
		return err
	}
	stored := resources.PairIn(dataOf(live))
	authority, err := pki.LoadAuthority(stored, now)
	switch {
	case len(stored.Cert)+len(stored.Key) == 0:
		authority, err = pki.NewAuthority("dbwright "+p.model.Names.Name, now)
	case errors.Is(err, pki.ErrExpired):
		authority, err = pki.ExtendAuthority(stored, now)
	case err != nil:
		problem := status.Problemf(status.ReasonSecretInvalid,
			"Secret %s is left as it is, but %s and %s are no authority: %v; undo the edit, or delete the Secret to have a new authority made",
			live.Name, corev1.TLSCertKey, corev1.TLSPrivateKeyKey, err)
		p.authority, _ = pki.LoadAuthority(p.signer(), now)
		problem.Advisory = p.authority != nil
		return problem
	}
	if err != nil {
		return err
	}
	if _, err := p.secrets.ApplyOver(ctx, p.keeper, live, resources.Authority(p.model, authority.Pair)); err != nil {
		return err
	}
	p.authority = authority
	return nil
}

// signer returns the authority as the caches show it. If its key does not fit its certificate, the copy that the
// members trust stands in, so that a bad edit to the certificate turns no failover off.
func (p *pass) signer() pki.Pair {
	secret := p.secrets.Cached(p.key.Namespace, p.model.Names.Authority())
	if secret == nil || !p.keeper.Owns(secret) {
		return pki.Pair{}
	}
	pair := resources.PairIn(secret.Data)
	if certs := p.secrets.Cached(p.key.Namespace, p.model.Names.MemberCerts()); certs != nil && p.owner.Owns(certs) {
		return pair.OrCertificate(resources.CertificatesIn(certs.Data).Authority)
	}
	return pair
}

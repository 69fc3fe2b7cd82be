package opengauss

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

const (
	maxNameBytes     = 63
	maxPasswordBytes = 1024
)

// syncCredentials settles the owner's account and publishes it. The password comes from the Secret
// that the spec names, else from NAME-credentials whoever wrote it, and only else is it generated.
func (p *pass) syncCredentials(ctx context.Context) error {
	published := p.model.Names.Credentials()
	given, err := p.givenCredentials(ctx)
	if err != nil {
		return err
	}
	if p.userCredentials = given != nil && given.Name == published; p.userCredentials {
		account, err := p.accountFrom(given, true)
		if err == nil {
			p.setAccount(account, given)
		}
		return err // The user's own Secret is never written.
	}

	live, err := p.secrets.Owned(ctx, p.keeper, published)
	if apply.IsForeign(err) && given == nil {
		return kube.ErrStale // The user has just made it.
	} else if err != nil {
		return err
	}
	// A Secret that an earlier resource left has the names that its data has.
	inherited := live != nil && p.og.Status.Owner == "" && live.CreationTimestamp.Before(&p.og.CreationTimestamp)
	account, err := p.accountFrom(cmp.Or(given, live, &corev1.Secret{}), given != nil || inherited)
	if err != nil {
		return err
	}
	if live, err = p.secrets.ApplyOver(ctx, p.keeper, live, resources.Credentials(p.model, account)); err != nil {
		return err
	}
	p.setAccount(account, live)
	return nil
}

// givenCredentials returns the Secret that the user has brought, or nil.
func (p *pass) givenCredentials(ctx context.Context) (*corev1.Secret, error) {
	named, published := p.og.Spec.Credentials.SecretName, p.model.Names.Credentials()
	name := cmp.Or(named, published)
	if own := p.secrets.Cached(p.og.Namespace, name); name == published && own != nil && p.keeper.Owns(own) {
		return nil, nil
	}
	secret, err := p.userSecrets.Get(ctx, p.og.Namespace, name)
	switch {
	case err != nil:
		return nil, err
	case secret == nil && named != "":
		return nil, status.Problemf(status.ReasonSecretMissing, "spec.credentials.secretName: Secret %s does not exist", named)
	case secret == nil && p.userCredentials:
		// It may be in the middle of being replaced, and a new password would lock every client out.
		return nil, status.Problemf(status.ReasonSecretMissing, "Secret %s, which was not generated, is gone; create it again", name)
	case secret == nil, name == published && p.keeper.Owns(secret):
		return nil, nil
	}
	return secret, nil
}

// accountFrom reads an account. If the Secret is binding, a name that disagrees or a missing password is
// an error. Otherwise the first is drift, and the second is generated.
func (p *pass) accountFrom(secret *corev1.Secret, binding bool) (api.Account, error) {
	var errs []error
	invalid := func(key, format string, args ...any) {
		errs = append(errs, status.Problemf(status.ReasonSecretInvalid, "Secret %s: %s %s", secret.Name, key, fmt.Sprintf(format, args...)))
	}
	name := func(key, settled string, reserved *regexp.Regexp) string {
		written := strings.TrimSpace(string(secret.Data[key]))
		name := cmp.Or(settled, written, v1.DefaultAccountName)
		switch {
		case binding && written != "" && written != name:
			invalid(key, "is %q, but the resource asks for %q; change one of them, or delete a Secret that is left over", written, name)
		case reserved.MatchString(name):
			invalid(key, "%q is reserved for the server's own use", name)
		case len(name) > maxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
			invalid(key, "must be at most %d bytes of printable text", maxNameBytes)
		}
		return name
	}
	bootstrap := p.og.Spec.Bootstrap
	account := api.Account{
		Owner:    name(resources.UsernameKey, cmp.Or(bootstrap.Owner, p.og.Status.Owner), resources.ReservedOwner),
		Database: name(resources.DatabaseKey, cmp.Or(bootstrap.Database, p.og.Status.Database), resources.ReservedDatabase),
		Password: string(secret.Data[resources.PasswordKey]),
	}
	switch password := account.Password; {
	case password == "" && binding:
		invalid(resources.PasswordKey, "is missing")
	case password == "":
		account.Password = rand.Text()
	case len(password) > maxPasswordBytes || !utf8.ValidString(password) || strings.ContainsRune(password, 0):
		invalid(resources.PasswordKey, "must be at most %d bytes of text", maxPasswordBytes)
	}
	return account, errors.Join(errs...)
}

// setAccount readies an account for the primary. It takes the Secret that stores it, because a server
// must never hold a password that no Secret does.
func (p *pass) setAccount(account api.Account, stored *corev1.Secret) {
	if p.og.Status.Replication.SystemID == "" {
		account.SQL = p.og.Spec.Bootstrap.SQL
	}
	inputs := fmt.Appendf(nil, "%s %s %q %q %q", stored.UID, stored.ResourceVersion, account.Owner, account.Database, account.SQL)
	account.Version = fmt.Sprintf("%.12x", sha256.Sum256(inputs))
	account.Exists, account.PasswordSet = p.og.Status.CredentialsVersion != "", p.og.Status.CredentialsVersion == stored.ResourceVersion
	p.account, p.credentialsVersion = account, stored.ResourceVersion
}

// credentialsInForce returns the last version of NAME-credentials that a primary has confirmed.
func (p *pass) credentialsInForce() string {
	if m := p.primary(); m.ordered && m.Report.Settled && p.account.Version != "" && m.Report.AccountVersion == p.account.Version && !p.ownerLacksPassword() {
		return p.credentialsVersion
	}
	return p.og.Status.CredentialsVersion
}

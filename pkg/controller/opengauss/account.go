package opengauss

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// accountFaults take the owner, the database and the Secret.
var accountFaults = map[api.AccountFault]string{
	api.OwnerMissing:    "the role %[1]q has been dropped, and is not made again; create it in SQL",
	api.DatabaseMissing: "the database %[2]q has been dropped, and is not made again; create it in SQL, or restore a backup",
	api.PasswordChanged: "the password of %[1]q was changed in SQL, so Secret %[3]s does not work; give it the new password, " +
		"or change any annotation of Secret %[3]s to have its own set again",
	api.PasswordExpired: "the password of %[1]q has expired; renew it with ALTER ROLE",
	api.LoginDisabled:   "the role %[1]q may not log in; allow that with ALTER ROLE",
	api.ConnectDenied:   "the database %[2]q admits no connection of %[1]q; allow that with GRANT CONNECT or ALTER DATABASE",
}

// inspection returns what the primary has found of the last account that it was given, or nil.
func (p *pass) inspection() *api.AccountReport {
	r := p.primary().Report
	if r == nil || r.Order.Epoch != p.cluster.Record.Epoch || r.AccountVersion == "" || r.Account.Version != r.AccountVersion {
		return nil
	}
	return &r.Account
}

// accountTrouble says why the server would turn away a client that has the Secret, or returns nil. While no
// primary can tell, the last word stands.
func (p *pass) accountTrouble() error {
	found := p.inspection()
	if last := p.lastCondition(v1.ConditionCredentialsReady); found == nil && accountFaults[api.AccountFault(last.Reason)] != "" {
		return status.Problemf(last.Reason, "%s", last.Message)
	} else if found == nil {
		return nil
	}
	var errs []error
	for _, fault := range found.Faults {
		if format, known := accountFaults[fault]; known {
			errs = append(errs, status.Problemf(string(fault), format, p.og.Status.Owner, p.og.Status.Database, p.model.Names.Credentials()))
		}
	}
	return errors.Join(errs...)
}

// reviewAccount adds the server's side to CredentialsReady, unless the Secret itself is at fault.
func (p *pass) reviewAccount() {
	if p.account.Version == "" {
		return
	}
	trouble := p.accountTrouble()
	if trouble == nil && p.account.Exists && p.credentialsInForce() != p.credentialsVersion {
		trouble = status.Advisef(status.ReasonPasswordPending, "the primary has yet to take the password in Secret %s", p.model.Names.Credentials())
	}
	p.report.Advise(v1.ConditionCredentialsReady, trouble) // Ready tells of it too, but after the members' problems.
}

// ownerLacksPassword reports whether the primary could not give the owner the account's password.
func (p *pass) ownerLacksPassword() bool {
	found := p.inspection()
	return found != nil && slices.Contains(found.Faults, api.OwnerMissing)
}

// announceAccount tells what the primary changed to bring a version of the Secret into force, once that is stored.
func (p *pass) announceAccount(next v1.OpenGaussStatus) {
	found := p.inspection()
	if found == nil || next.CredentialsVersion == p.og.Status.CredentialsVersion {
		return
	}
	for _, fault := range found.Mended {
		kind, reason, what := corev1.EventTypeWarning, "AccountRemade", ""
		switch fault {
		case api.OwnerMissing:
			what = fmt.Sprintf("The volumes had no role %q, so it was created", next.Owner)
		case api.DatabaseMissing:
			what = fmt.Sprintf("The volumes had no database %q, so an empty one was created", next.Database)
		case api.LoginDisabled:
			what = fmt.Sprintf("The role %q may log in again", next.Owner)
		default:
			kind, reason = corev1.EventTypeNormal, "PasswordSet"
			what = fmt.Sprintf("The role %q was given the password in Secret %s", next.Owner, p.model.Names.Credentials())
		}
		p.env.Recorder.Event(p.og, kind, reason, what)
	}
}

package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// accountPeriod is the least time between two inspections of the account.
const accountPeriod = maxLook / 2

// trialPeriod is the time between two sessions that a primary opens in the application's database.
const trialPeriod = 5 * time.Second

// tryDatabase returns the error, if any, with which damaged files refuse the application's sessions. The primary
// then gives way if a standby could do better, and serves its other databases meanwhile.
func (l *life) tryDatabase(ctx context.Context, held orders, streaming []string) error {
	if l.trial != nil && l.trial.ended() {
		switch err := l.trial.err; {
		case errors.Is(err, engine.ErrDamaged):
			if l.refusal = err; len(streaming) > 0 && !l.flawed {
				l.blame(held.Order, api.FaultDataLost)
			}
		case l.refusal != nil && !errors.Is(err, context.DeadlineExceeded):
			l.refusal = nil
			l.absolve(held.Order)
		}
		l.trial = nil
	}
	if database := held.account.Database; l.trial == nil && l.serving && database != "" && time.Since(l.tried) >= trialPeriod {
		l.tried, l.trial = time.Now(), start(ctx, func(ctx context.Context) error { return l.server.Open(ctx, database) })
	}
	return l.refusal
}

// keepAccount gives a primary each new account, and from then on only reports what SQL has made of it.
// Somebody meant that, and a password that was changed because it had leaked must not come back.
func (l *life) keepAccount(ctx context.Context, held orders) error {
	account := held.account
	fresh := account.Version != l.account
	if account.Version == "" || !fresh && time.Since(l.inspected) < accountPeriod {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	faults, err := l.server.InspectAccount(ctx, account)
	if err != nil {
		return err
	}
	var mended []api.AccountFault
	if fresh || !account.PasswordSet && !slices.Contains(faults, api.OwnerMissing) {
		before := faults
		if faults, err = l.setAccount(ctx, account, before); err != nil {
			return err
		}
		mended = slices.DeleteFunc(before, func(fault api.AccountFault) bool { return slices.Contains(faults, fault) })
	}
	if len(mended) > 0 && l.proof != nil {
		// No later primary will make the change again, so it is not settled until the quorum holds it.
		l.proof.cancel()
		l.proof = nil
	}
	l.account, l.inspected = account.Version, time.Now()
	l.note(held.Order, func(r *api.Report) {
		if r.Account.Version == account.Version && len(mended) == 0 {
			mended = r.Account.Mended
		}
		r.Account = api.AccountReport{Version: account.Version, Faults: faults, Mended: mended}
	})
	return nil
}

// setAccount returns the faults that remain. It marks the account, so that the server's next run undoes nothing.
func (l *life) setAccount(ctx context.Context, account api.Account, before []api.AccountFault) ([]api.AccountFault, error) {
	var err error
	switch {
	case !account.Exists, len(before) == 0: // There is nothing that it could undo.
		err = l.server.SetAccount(ctx, account)
	case !account.PasswordSet && slices.Contains(before, api.PasswordChanged):
		err = l.server.SetPassword(ctx, account)
	}
	if err != nil {
		return nil, err
	}
	faults, err := l.server.InspectAccount(ctx, account)
	if err != nil {
		return nil, err
	}
	l.orders.update(func(o *orders) {
		if o.account.Version == account.Version {
			o.account.Exists, o.account.PasswordSet = true, account.PasswordSet || !slices.Contains(faults, api.OwnerMissing)
		}
	})
	return faults, nil
}

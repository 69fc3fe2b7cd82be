package opengauss

import (
	"context"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

func (s *server) SetPassword(ctx context.Context, account api.Account) error {
	return s.SetHash(ctx, account, hashed(account))
}

func (s *server) InspectAccount(ctx context.Context, account api.Account) ([]api.AccountFault, error) {
	return s.AccountFaults(ctx, account, postmaster.Logins{
		// ACCOUNT LOCK and PASSWORD EXPIRED are kept in pg_user_status.
		OwnerQuery: `
			SELECT coalesce(rolpassword, ''),
				NOT rolcanlogin OR rolconnlimit = 0 OR coalesce(rolvalidbegin > now(), false) OR coalesce(rolstatus <> 0, false),
				coalesce(rolvaliduntil < now(), false) OR coalesce(passwordexpired <> 0, false)
			FROM pg_authid r LEFT JOIN pg_user_status ON roloid = r.oid WHERE rolname = $1`,
		// A password that was set in plain text has the md5 form inside its sha256 one.
		Matches: func(stored string) bool { return strings.Contains(stored, hashed(account)) },
	})
}

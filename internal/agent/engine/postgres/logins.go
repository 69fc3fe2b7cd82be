package postgres

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"regexp"
	"strconv"
	"sync/atomic"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

func (s *server) SetPassword(ctx context.Context, account api.Account) error {
	verifier, err := scramVerifier(account.Password, []byte(rand.Text()), scramIterations)
	if err != nil {
		return err
	}
	return s.SetHash(ctx, account, verifier)
}

func (s *server) InspectAccount(ctx context.Context, account api.Account) ([]api.AccountFault, error) {
	return s.AccountFaults(ctx, account, postmaster.Logins{
		OwnerQuery: `
			SELECT coalesce(rolpassword, ''), NOT rolcanlogin OR rolconnlimit = 0, coalesce(rolvaliduntil < now(), false)
			FROM pg_authid WHERE rolname = $1`,
		Matches: func(stored string) bool { return verifies(stored, account.Password) },
	})
}

// verifierForm takes at most six digits of iterations. The owner chooses them, and could keep the agent hashing for hours.
var verifierForm = regexp.MustCompile(`^SCRAM-SHA-256\$([1-9]\d{0,5}):([^$]+)\$`)

type verdict struct {
	stored, password string
	matches          bool
}

// lastVerdict spares a hash at each inspection.
var lastVerdict atomic.Pointer[verdict]

// verifies reports whether stored is a SCRAM verifier of the password. The access rules admit no other kind.
func verifies(stored, password string) bool {
	if last := lastVerdict.Load(); last != nil && last.stored == stored && last.password == password {
		return last.matches
	}
	parts := verifierForm.FindStringSubmatch(stored)
	if parts == nil {
		return false
	}
	iterations, _ := strconv.Atoi(parts[1])
	salt, _ := base64.StdEncoding.DecodeString(parts[2]) // What does not decode does not match.
	wanted, err := scramVerifier(password, salt, iterations)
	next := &verdict{stored, password, err == nil && wanted == stored}
	lastVerdict.Store(next)
	return next.matches
}

package opengauss

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// plainName is all that the server takes as the name of both a role and a database, quoted or not.
var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_$]*$`)

func checkNames(account api.Account) error {
	for _, name := range []string{account.Owner, account.Database} {
		if !plainName.MatchString(name) {
			return fmt.Errorf("openGauss refuses the name %q: an owner or a database takes letters, digits and _, and begins with no digit", name)
		}
	}
	return nil
}

// bootstrap fills a freshly initialised server.
func (s *server) bootstrap(ctx context.Context, account api.Account) error {
	if _, err := s.AwaitSession(ctx); err != nil {
		return err
	}
	if err := s.SetAccount(ctx, account); err != nil {
		return err
	}
	// Even the superuser needs a role's password to become it.
	return s.RunScripts(ctx, account, "SET ROLE "+quoted(account.Owner)+" PASSWORD '"+hashed(account)+"'")
}

func (s *server) SetAccount(ctx context.Context, account api.Account) error {
	conn, err := s.Session(ctx)
	if err != nil {
		return err
	}
	if err := setOwner(ctx, conn, account); err != nil {
		return fmt.Errorf("setting up the owner: %w", err)
	}
	if err := s.createDatabase(ctx, conn, account); err != nil {
		return fmt.Errorf("creating the database: %w", err)
	}
	return nil
}

// setOwner leaves a password that is right alone, as the server keeps a row for every change.
func setOwner(ctx context.Context, conn *pgx.Conn, account api.Account) error {
	var held *string
	var logsIn bool
	verb := "ALTER"
	switch err := conn.QueryRow(ctx, "SELECT rolpassword, rolcanlogin FROM pg_authid WHERE rolname = $1", account.Owner).Scan(&held, &logsIn); {
	case errors.Is(err, pgx.ErrNoRows):
		verb = "CREATE"
	case err != nil:
		return err
	case logsIn && held != nil && *held == hashed(account):
		return nil
	}
	_, err := conn.Exec(ctx, verb+" ROLE "+quoted(account.Owner)+" LOGIN PASSWORD '"+hashed(account)+"'")
	return err
}

func (s *server) createDatabase(ctx context.Context, conn *pgx.Conn, account api.Account) error {
	if err := conn.QueryRow(ctx, "SELECT datname FROM pg_database WHERE datname = $1", account.Database).Scan(nil); !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	owner := quoted(account.Owner)
	if _, err := conn.Exec(ctx, "CREATE DATABASE "+quoted(account.Database)+" OWNER "+owner+" ENCODING 'UTF8' TEMPLATE template0 DBCOMPATIBILITY 'PG'"); err != nil {
		return err
	}
	// Owning a database gives no right to create anything in it.
	return s.Exec(ctx, account.Database, "GRANT ALL ON SCHEMA public TO "+owner)
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }

// hashed returns the password in the one form that both the server and stock drivers know. The server
// never sees the password itself, so it cannot log it, nor refuse any of its characters.
func hashed(account api.Account) string {
	return fmt.Sprintf("md5%x", md5.Sum([]byte(account.Password+account.Owner)))
}

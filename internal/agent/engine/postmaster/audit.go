package postmaster

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/engine"
)

// maxAudited bounds the time that a standby with very many databases takes to become ready.
const maxAudited = 32

const dataCorrupted, indexCorrupted = "XX001", "XX002"

// Audit implements engine.Server.
func (s *Server) Audit(ctx context.Context) error {
	conn, err := s.Session(ctx)
	if err != nil {
		return err
	}
	rows, _ := conn.Query(ctx, "SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate AND datname <> $1 ORDER BY oid LIMIT $2", AdminDatabase, maxAudited)
	databases, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, database := range databases {
		if err := s.Open(ctx, database); errors.Is(err, engine.ErrDamaged) {
			return err
		}
	}
	return err
}

// unreadable matches the errors of damaged files that have no code of their own.
var unreadable = regexp.MustCompile(`relation mapping file|could not (open|read) (file|block)|is not a valid data directory`)

// blameData marks the refusal of a session that comes from the server's files.
func blameData(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (refusal.Code == dataCorrupted || refusal.Code == indexCorrupted || unreadable.MatchString(refusal.Message)) {
		return fmt.Errorf("%w: %w", engine.ErrDamaged, refusal)
	}
	return err
}

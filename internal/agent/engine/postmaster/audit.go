package postmaster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/engine"
)

// maxAudited bounds the time that a standby with very many databases takes to become ready.
const maxAudited = 32

// Audit implements engine.Server.
func (s *Server) Audit(ctx context.Context) error {
	conn, err := s.Session(ctx)
	if err != nil {
		return err
	}
	rows, _ := conn.Query(ctx, "SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate AND datname <> $1 ORDER BY oid LIMIT $2", AdminDatabase, maxAudited)
	databases, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, database := range databases {
		if err := s.With(ctx, database, func(*pgx.Conn) error { return nil }); errors.Is(err, engine.ErrDamaged) {
			return err
		}
	}
	return err
}

// blameData marks the refusal of a session that comes from the server's files: an internal or a system error.
func blameData(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (strings.HasPrefix(refusal.Code, "XX") || strings.HasPrefix(refusal.Code, "58")) {
		return fmt.Errorf("%w: %w", engine.ErrDamaged, refusal)
	}
	return err
}

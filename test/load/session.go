package load

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// A session is a connection taken over from the driver, which would send a cancel request after any
// time-out. A server whose wait for standbys is cancelled shows the commit to others all the same.
type session struct {
	conn     net.Conn
	frontend *pgproto3.Frontend
	timeline expression
}

// expression is SQL that gives a number, in digits of that base.
type expression struct {
	sql  string
	base int
}

func timelineOf(serverVersion string) expression {
	if strings.HasPrefix(serverVersion, "9.") { // openGauss has terms instead.
		return expression{"(SELECT term FROM pg_last_xlog_replay_location())", 10}
	}
	return expression{"left(pg_walfile_name(pg_current_wal_lsn()), 8)", 16}
}

func connect(ctx context.Context, uri string) (*session, error) {
	separator := "?"
	if strings.Contains(uri, "?") {
		separator = "&"
	}
	config, err := pgconn.ParseConfig(uri + separator + "target_session_attrs=" + TargetSessionAttrs)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = ConnectTimeout
	config.DialFunc = (&net.Dialer{Timeout: DialTimeout}).DialContext
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	taken, err := conn.Hijack()
	if err != nil {
		return nil, err
	}
	return &session{conn: taken.Conn, frontend: taken.Frontend, timeline: timelineOf(taken.ParameterStatuses["server_version"])}, nil
}

// run returns the last row of a statement that the server has acknowledged without a warning.
func (s *session) run(sql string) (row []string, err error) {
	if err := s.conn.SetDeadline(time.Now().Add(StatementDeadline)); err != nil {
		return nil, err
	}
	s.frontend.Send(&pgproto3.Query{String: sql})
	if err := s.frontend.Flush(); err != nil {
		return nil, err
	}
	var refusal error
	for {
		message, err := s.frontend.Receive()
		if err != nil {
			return nil, cmp.Or(refusal, err)
		}
		switch message := message.(type) {
		case *pgproto3.DataRow:
			row = nil
			for _, value := range message.Values {
				row = append(row, string(value))
			}
		case *pgproto3.NoticeResponse:
			// An interrupted wait for standbys ends in a warning, followed by success.
			if cmp.Or(message.SeverityUnlocalized, message.Severity) == "WARNING" {
				refusal = fmt.Errorf("WARNING: %s", message.Message)
			}
		case *pgproto3.ErrorResponse:
			refusal = pgconn.ErrorResponseToPgError(message)
		case *pgproto3.ReadyForQuery:
			return row, refusal
		}
	}
}

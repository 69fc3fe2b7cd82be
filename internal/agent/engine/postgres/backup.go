package postgres

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

var _ engine.Backups = Engine{}

// firstTimeline is that of data which has never been promoted, whatever epoch it was initialised in.
const firstTimeline = 1

// source is a primary as its archiver sees it.
type source struct {
	*postmaster.Caller
	dir      string
	timeline int64
}

// Source implements engine.Backups.
func (e Engine) Source(dir string, epoch int64) engine.Source {
	if _, err := os.Stat(historyFile(dir, epoch)); errors.Is(err, fs.ErrNotExist) {
		epoch = firstTimeline
	}
	return &source{Caller: &postmaster.Caller{Socket: e.socket()}, dir: dir, timeline: epoch}
}

func (s *source) Flushed(ctx context.Context) (position api.LSN, _ error) {
	err := s.Ask(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint").Scan(&position)
	})
	return position, err
}

func (s *source) Stopped(ctx context.Context) (api.LSN, error) {
	return postmaster.LastCheckpoint(ctx, s.dir)
}

func (s *source) History() ([]api.Position, error) { return readHistory(s.dir, s.timeline) }

// Segment picks the last timeline that begins before the segment ends. Its copy holds the whole segment.
func (s *source) Segment(position api.LSN) (string, error) {
	ancestors, err := s.History()
	timeline := s.timeline
	for _, parent := range slices.Backward(ancestors) {
		if parent.LSN/engine.SegmentSize <= position/engine.SegmentSize {
			break
		}
		timeline = parent.Epoch
	}
	return segmentFile(s.dir, timeline, position), err
}

// BaseBackup sends the command of pg_basebackup, which cannot write a tablespace to its output. Each goes where its
// link would be.
func (s *source) BaseBackup(ctx context.Context, output io.Writer) error {
	config, err := s.Config("")
	if err != nil {
		return err
	}
	config.RuntimeParams["replication"], config.RuntimeParams["wal_sender_timeout"] = "true", "0"
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	transfer := postmaster.Transfer{
		Command: "BASE_BACKUP (LABEL 'dbwright', CHECKPOINT 'fast', WAIT false)", Tagged: true,
		Open: func(in io.Reader) postmaster.Entries { return tar.NewReader(in) },
		// Only the list of tablespaces has three columns. The data directory's own row has no OID.
		Folder: func(row [][]byte) (string, bool, error) {
			if len(row) == 3 && row[0] != nil {
				return path.Join(tablespace.Links, string(row[0])), true, nil
			}
			return ".", len(row) == 3, nil
		},
	}
	if version() < 15 {
		transfer.Command, transfer.Tagged = "BASE_BACKUP LABEL 'dbwright' FAST NOWAIT", false
	}
	out := postmaster.NewRepacker(output)
	if err := transfer.Run(ctx, conn, out); err != nil {
		return err
	}
	return out.Finish()
}

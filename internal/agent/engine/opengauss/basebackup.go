package opengauss

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// BaseBackup sends the commands of gs_basebackup. The tool itself is missing from the lite edition, and in
// version 6 prints its progress into an archive that goes to its output.
func (s *source) BaseBackup(ctx context.Context, tar io.Writer) error {
	config, err := s.Config("")
	if err != nil {
		return err
	}
	// Under another name it would not get the settings, some of which a recovery needs.
	config.RuntimeParams = map[string]string{"replication": "true", "application_name": "gs_basebackup"}
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	out := postmaster.NewRepacker(tar)
	if err := receiveArchives(ctx, conn, "BASE_BACKUP LABEL 'dbwright' FAST NOWAIT", out); err != nil {
		return err
	}
	// In-memory tables have a checkpoint of their own. A server without that engine does not know the command.
	if _, err := os.Stat(filepath.Join(s.dir, "mot.ctrl")); err == nil {
		if err := receiveArchives(ctx, conn, "FETCH_MOT_CHECKPOINT", out); err != nil {
			return err
		}
	}
	return out.Finish()
}

// receiveArchives runs a replication command to its end. A tablespace goes where its link would be. One with a RELATIVE
// LOCATION goes there instead, and a file that names it takes the link's place.
func receiveArchives(ctx context.Context, conn *pgconn.PgConn, command string, out *postmaster.Repacker) error {
	return postmaster.Transfer{Command: command, Open: openArchive, Folder: func(row [][]byte) (string, bool, error) {
		// Only the list of tablespaces has four columns. The data directory's own row has no OID.
		if len(row) != 4 || row[0] == nil {
			return ".", len(row) == 4, nil
		}
		link, location, relative := path.Join(tablespace.Links, string(row[0])), string(row[1]), row[3] != nil
		if relative {
			return location, true, out.AddText(link, location)
		}
		return link, true, nil
	}}.Run(ctx, conn, out)
}

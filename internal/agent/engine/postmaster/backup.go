package postmaster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

// restoredPrefix begins the name of an empty file that sets restored data apart from its source's. Clones
// carry it, and a rewind that is cut short cannot leave half of a name.
const restoredPrefix = "dbwright-restored-"

// maxPrepared is the highest limit on prepared transactions that a recovery tries.
const maxPrepared = 1 << 15

const defaultTablespace = 1663

var lastCheckpoint = regexp.MustCompile(`(?ms)^Database cluster state: +shut down$.*^Latest checkpoint location: +(\S+)$`)

// MarkRestored gives the data in dir a system identifier of its own.
func MarkRestored(dir string) error {
	if err := Remove(dir, restoredMarks(dir)...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, restoredPrefix+strings.ToLower(rand.Text()[:12])), nil, 0o600)
}

func restoredMarks(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), restoredPrefix+"*") // The pattern is well-formed.
	return names
}

// Caller keeps one session with a server that another process runs, so that a full server cannot lock it out.
type Caller struct {
	Socket
	conn *pgx.Conn
}

// Ask uses the session, and opens a new one if it has ended.
func (c *Caller) Ask(ctx context.Context, use func(*pgx.Conn) error) (err error) {
	if c.conn, err = c.reuse(ctx, c.conn); err != nil {
		return err
	}
	return use(c.conn)
}

// HasLabel reports whether dir holds a base backup that no server has begun to replay.
func HasLabel(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "backup_label"))
	return err == nil
}

// LastCheckpoint returns the position of the record with which a server has shut down.
func LastCheckpoint(ctx context.Context, dir string) (api.LSN, error) {
	var output bytes.Buffer
	cmd := exec.Command("pg_controldata", dir)
	cmd.Stdout, cmd.Env = &output, append(os.Environ(), "LC_ALL=C")
	if err := proc.RunCommand(ctx, func(string) {}, cmd); err != nil {
		return 0, err
	}
	match := lastCheckpoint.FindStringSubmatch(output.String())
	if match == nil {
		return 0, errors.New("the server has not shut down cleanly")
	}
	return ParseLSN(match[1])
}

// MorePrepared returns the limit to go on with, if a recovery has failed for lack of room for prepared transactions.
func MorePrepared(limit int, failure error) (more int, ok bool) {
	return max(64, 8*limit), limit < maxPrepared && strings.Contains(failure.Error(), "maximum number of prepared transactions reached")
}

// SegmentName returns the name of the file that holds a position on a timeline.
func SegmentName(timeline int64, position api.LSN) string {
	return fmt.Sprintf("%08X%08X%08X", timeline, uint32(position>>32), uint32(position)/engine.SegmentSize)
}

// RecoveryTime writes a recovery's target. Commits are timed to the microsecond, and the rest is cut off
// here, where the server would round it.
func RecoveryTime(target time.Time) string {
	return target.UTC().Format("2006-01-02 15:04:05.000000+00")
}

// ShellCommand returns the line with which a shell becomes a command.
func ShellCommand(words []string) string {
	command := []string{"exec"}
	for _, word := range words {
		command = append(command, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(command, " ")
}

// RestoreCommand writes a command as the setting of that name, which the server expands and gives to a shell.
func RestoreCommand(words []string) string {
	return strings.ReplaceAll(ShellCommand(words), "%", "%%") + ` "%f" "%p"`
}

// CheckDatabases fails if a recovery to a time has removed a database's files. Those go before the commit
// at which it would stop, so the catalog still lists the database.
func CheckDatabases(ctx context.Context, conn *pgx.Conn, dir string) error {
	var name string
	var oid, space uint32
	rows, _ := conn.Query(ctx, "SELECT datname, oid, dattablespace FROM pg_database") // ForEachRow returns its error.
	_, err := pgx.ForEachRow(rows, []any{&name, &oid, &space}, func() error {
		parent := "base"
		if space != defaultTablespace {
			parent = fmt.Sprintf("%s/%d/*", tablespace.Links, space)
		}
		found, err := fs.Glob(os.DirFS(dir), fmt.Sprint(parent, "/", oid))
		if len(found) == 0 {
			return api.Trouble{Reason: api.ReasonDatabaseDropped, Message: fmt.Sprintf(
				"the database %q was dropped so soon after that time that the server cannot stop in between; give an lsn, or a time that is earlier by archiveInterval and 2 s more", name)}
		}
		return err
	})
	return err
}

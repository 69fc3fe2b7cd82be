package opengauss

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

const (
	recoveryPoll = 20 * time.Millisecond
	// fetchScript is in the data directory, where the server runs its restore_command.
	fetchScript = "dbwright_fetch"
	// recoveryDone is what the server renames recovery.conf to, once it has left the archive.
	recoveryDone = "recovery.done"
)

// leftovers are what a base backup may hold of its source's role, peers and tools. Slots go too. The
// settings and the rules for logging in are written anew.
var leftovers = []string{
	termFile, failoverFile, recoveryDone, "switchover", "primary", "standby", "promote", "build_completed.done", "backup_label.old",
	"pg_ctl.lock", "postmaster.pid.lock", "postgresql.conf.lock", "postgresql.conf.bak", "pg_hba.conf.old",
}

// Recover implements engine.Backups.
func (e Engine) Recover(ctx context.Context, dir string, recovery engine.Recovery) (none engine.Recovered, _ error) {
	if err := checkImage(dir); err != nil {
		return none, api.Trouble{Reason: api.ReasonIncompatible, Message: err.Error()}
	}
	if err := prepareRecovery(dir, recovery); err != nil {
		return none, err
	}
	if err := fetchFirstSegment(ctx, dir, recovery.Fetch); err != nil {
		return none, err
	}
	private, err := e.Setup.Checked(ctx, e, dir)
	if err := cmp.Or(err, restoreLocations(dir)); err != nil {
		return none, err
	}
	private.KeepLimits = true
	for {
		before := postmaster.Recorded(dir)
		recovered, err := e.private().replay(ctx, dir, private.Config, !recovery.Time.IsZero())
		if err == nil {
			return recovered, cmp.Or(postmaster.Remove(dir, fetchScript, recoveryDone, "backup_label.old"), seal(dir))
		}
		if ctx.Err() == nil && postmaster.HasLabel(dir) && private.FallBack(err) {
			continue
		}
		// Where the source raised a limit, the next attempt has it too, and goes on from where this one ended.
		if hasLeftArchive(dir) || maps.Equal(before.AtLeast(postmaster.Recorded(dir)), before) {
			return none, private.Explain(err)
		}
	}
}

func hasLeftArchive(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, recoveryDone))
	return err == nil
}

// fetchFirstSegment gets the segment in which the backup begins. The server does not start with no log at all.
func fetchFirstSegment(ctx context.Context, dir string, fetch []string) error {
	label, err := os.ReadFile(filepath.Join(dir, "backup_label"))
	if err != nil {
		return err
	}
	var location string
	_, _ = fmt.Sscanf(string(label), "START WAL LOCATION: %s", &location) // ParseLSN refuses what is missing.
	start, err := postmaster.ParseLSN(location)
	if err != nil {
		return fmt.Errorf("the backup's label: %w", err)
	}
	name := postmaster.SegmentName(1, start)
	if err := proc.Run(ctx, func(string) {}, fetch[0], append(slices.Clone(fetch[1:]), name, filepath.Join(dir, "pg_xlog", name))...); err != nil {
		return fmt.Errorf("could not restore file %q from the archive: %w", name, err)
	}
	return nil
}

// replay runs a server until it has ended its recovery. The server has no role, as a standby would ignore
// both restore_command and the target. Without hot_standby it goes on where the source raised a limit.
func (e Engine) replay(ctx context.Context, dir string, config engine.Config, toATime bool) (none engine.Recovered, _ error) {
	s, err := e.launch(dir, config, "-c", "hot_standby=off", "-c", "autovacuum=off")
	if err != nil {
		return none, err
	}
	end, err := s.awaitRecovery(ctx)
	if err == nil && toATime {
		var conn *pgx.Conn
		if conn, err = s.Session(ctx); err == nil {
			err = postmaster.CheckDatabases(ctx, conn, dir)
		}
	}
	if err == nil {
		err = e.sorting().Vet(ctx, dir)
	}
	if err != nil {
		s.Abort()
		<-s.Exited()
		return none, err
	}
	// The shutdown's checkpoint is what ends the old log: no new timeline does.
	return engine.Recovered{End: end, AtTime: s.log.atTarget.Load()}, cmp.Or(s.Shutdown(ctx), ctx.Err())
}

func prepareRecovery(dir string, recovery engine.Recovery) error {
	slots := filepath.Join(dir, "pg_replslot")
	return errors.Join(postmaster.Remove(dir, leftovers...), os.RemoveAll(slots), os.Mkdir(slots, 0o700), conf.Write(
		// A backup has no double-write files. The server panics over that, unless this file has it make new ones.
		conf.File{Path: filepath.Join(dir, "global", "pg_dw.build")},
		conf.File{Path: filepath.Join(dir, fetchScript), Content: script(recovery.Fetch)},
		conf.File{Path: filepath.Join(dir, "recovery.conf"), Content: recoverySettings(recovery.Time)},
	))
}

// script runs a command with its own arguments added. The server splits restore_command at each space, and
// knows no quotes. It also closes the command's standard error after 4 kB.
func script(words []string) string { return postmaster.ShellCommand(words) + ` "$@" 2>&1` + "\n" }

func recoverySettings(target time.Time) string {
	settings := []conf.Setting{{"restore_command", "/bin/sh " + fetchScript + " %f %p"}, {"pause_at_recovery_target", "off"}}
	if !target.IsZero() {
		settings = append(settings, conf.Setting{"recovery_target_time", postmaster.RecoveryTime(target)})
	}
	return conf.Format(settings...)
}

// awaitRecovery returns the end of the last record that was replayed, once the server takes writes. It opens
// no session before replay has ended, as the server would admit one even without hot_standby.
func (s *server) awaitRecovery(ctx context.Context) (api.LSN, error) {
	for {
		select {
		case <-time.After(recoveryPoll):
		case <-s.Exited():
			return 0, s.Err()
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		if !hasLeftArchive(s.dir) {
			continue
		}
		conn, err := s.AwaitSession(ctx)
		if err != nil {
			return 0, err
		}
		if recovering, err := inRecovery(ctx, conn); err != nil {
			return 0, err
		} else if !recovering {
			replayed, err := readReplayed(ctx, conn)
			return replayed.LSN, err
		}
	}
}

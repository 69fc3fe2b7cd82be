package postgres

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// Recover implements engine.Backups. Nothing is synced until the end, since a failure starts afresh.
func (e Engine) Recover(ctx context.Context, dir string, recovery engine.Recovery) (none engine.Recovered, _ error) {
	if err := checkImage(dir); err != nil {
		return none, api.Trouble{Reason: api.ReasonIncompatible, Message: err.Error()}
	}
	if len(recovery.History) == 0 {
		recovery.Epoch = firstTimeline
	} else if err := writeHistory(dir, recovery.Epoch, recovery.History); err != nil {
		return none, err
	}
	if err := os.WriteFile(filepath.Join(dir, "recovery.signal"), nil, 0o600); err != nil {
		return none, err
	}
	private, err := e.Setup.Checked(ctx, e, dir)
	if err := cmp.Or(err, tablespace.GatherAll(dir)); err != nil {
		return none, err
	}
	var target string
	if !recovery.Time.IsZero() {
		target = postmaster.RecoveryTime(recovery.Time)
	}
	// Each attempt goes on from where the last one ended.
	for room := limits.In(private.Files.Settings + "\n" + conf.FormatAll(private.Parameters.Settings)); ; {
		room = room.AtLeast(postmaster.Recorded(dir))
		timeline, err := e.replay(ctx, dir, private.Config, recovery, target, room)
		switch {
		case err == nil:
			history, err := readHistory(dir, timeline)
			if err != nil {
				return none, err
			}
			return engine.Recovered{End: history[len(history)-1].LSN, AtTime: target != ""}, seal(ctx, dir)
		case target != "" && strings.Contains(err.Error(), "recovery ended before configured recovery target was reached"):
			target = "" // No commit is later, so all of the log is wanted.
		case errors.Is(err, errLocationMade):
		case ctx.Err() == nil && postmaster.HasLabel(dir) && private.FallBack(err):
			room = limits.In(private.Files.Settings)
		default:
			const prepared = "max_prepared_transactions"
			var again bool
			if room[prepared], again = postmaster.MorePrepared(room[prepared], err); !again {
				return none, private.Explain(err)
			}
		}
	}
}

// replay runs a server until it has ended its recovery, and returns the timeline that it then began. As
// it serves no reads meanwhile, it goes on where the source raised a limit beyond its room.
func (e Engine) replay(ctx context.Context, dir string, config engine.Config, recovery engine.Recovery, target string, room postmaster.Limits) (int64, error) {
	settings := []conf.Setting{
		{"hot_standby", "off"},
		{"autovacuum", "off"},
		{"max_wal_size", "128MB"},
		{"restore_command", postmaster.RestoreCommand(recovery.Fetch)},
		{"recovery_target_timeline", strconv.FormatInt(recovery.Epoch, 10)},
		{"recovery_target_time", target},
		{"recovery_target_action", "promote"},
	}
	for _, name := range room.Names() {
		settings = append(settings, conf.Setting{name, strconv.Itoa(room[name])})
	}
	s, err := e.launchPrivate(dir, config, settings...)
	if err != nil {
		return 0, err
	}
	var timeline int64
	conn, err := s.AwaitSession(ctx)
	if err != nil && s.log.locationMade.Load() {
		err = errLocationMade
	}
	if err == nil {
		timeline, err = currentTimeline(ctx, conn)
	}
	if err == nil && !recovery.Time.IsZero() {
		err = postmaster.CheckDatabases(ctx, conn, dir)
	}
	if err == nil {
		err = e.sorting().Vet(ctx, dir)
	}
	return timeline, cmp.Or(err, s.Shutdown(ctx))
}

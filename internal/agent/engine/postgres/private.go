package postgres

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// launchPrivate starts a server that makes a member's data. It has the member's configuration, but admits only the agent
// and syncs nothing.
func (e Engine) launchPrivate(dir string, config engine.Config, settings ...conf.Setting) (*server, error) {
	e.ConfigDir, e.Listen = filepath.Join(e.RunDir, "private"), ""
	files, _ := e.render(config)
	if err := cmp.Or(dropOverrides(dir, e.owned(config)), conf.Write(files...)); err != nil {
		return nil, err
	}
	var args []string
	for _, setting := range append(settings, []conf.Setting{{"config_file", filepath.Join(e.ConfigDir, api.SettingsFile)}, {"fsync", "off"}, {"huge_pages", "off"}}...) {
		args = append(args, "-c", setting.Name()+"="+setting.Value())
	}
	return e.launch(dir, args...)
}

// seal makes the data of such a server durable, and fit to be renamed.
func seal(ctx context.Context, dir string) error {
	if err := tablespace.Gather(dir); err != nil {
		return err
	}
	return run(ctx, "initdb", "--pgdata", dir, "--sync-only")
}

// fill runs the account's SQL on new data.
func (e Engine) fill(ctx context.Context, dir string, account api.Account) error {
	private, err := e.Setup.Checked(ctx, e, dir)
	if err != nil {
		return err
	}
	for {
		s, err := e.launchPrivate(dir, private.Config)
		if err != nil {
			return err
		}
		if _, err := s.AwaitSession(ctx); ctx.Err() != nil || !private.FallBack(err) {
			return private.Explain(cmp.Or(s.bootstrap(ctx, account), s.Shutdown(ctx)))
		}
	}
}

package opengauss

import (
	"cmp"
	"context"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine/tablespace"
)

// fill runs the account's SQL on new data.
func (e Engine) fill(ctx context.Context, dir string, account api.Account) error {
	private, err := e.Setup.Checked(ctx, e, dir)
	if err != nil {
		return err
	}
	for {
		s, err := e.private().launch(dir, private.Config) // With no role the server waits for no standby.
		if err != nil {
			return err
		}
		if _, err := s.AwaitSession(ctx); ctx.Err() != nil || !private.FallBack(err) {
			return private.Explain(cmp.Or(s.bootstrap(ctx, account), s.Shutdown(ctx)))
		}
	}
}

// seal makes new data durable, which the server's tools do not, and fit to be renamed.
func seal(dir string) error {
	if err := tablespace.Gather(dir); err != nil {
		return err
	}
	return tablespace.Sync(dir)
}

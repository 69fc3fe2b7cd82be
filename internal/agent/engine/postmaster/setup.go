package postmaster

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// Setup returns the files and the wanted parameters of the member, which no server has checked. They serve the
// servers that make its data, so that these have the libraries and settings of the one that will run on it.
type Setup func() (engine.Config, error)

// Private is the configuration of a server that makes a member's data. As on any other, the wanted parameters
// are left out if they do not work.
type Private struct {
	engine.Config
	refusal error
}

// Checked returns what the engine accepts for the data in dir.
func (setup Setup) Checked(ctx context.Context, e engine.Engine, dir string) (*Private, error) {
	given, err := setup()
	if err != nil {
		return nil, err
	}
	p := &Private{Config: engine.Config{Files: given.Files, Parameters: given.Parameters}}
	if p.Parameters.Version != "" {
		p.FallBack(e.Check(ctx, dir, p.Config))
	}
	return p, ctx.Err()
}

// FallBack drops the parameters after a failure, and reports whether another attempt would differ.
func (p *Private) FallBack(failure error) bool {
	if failure == nil || p.Parameters.Version == "" {
		return false
	}
	slog.Warn("Making the data without the parameters", "cause", failure)
	p.Parameters, p.refusal = api.Parameters{}, failure
	return true
}

// Explain adds to a failure that the server lacked the parameters, if it did.
func (p *Private) Explain(failure error) error {
	if failure == nil || p.refusal == nil || failure.Error() == p.refusal.Error() {
		return failure
	}
	return fmt.Errorf("%w; the server ran without spec.parameters, since: %s", failure, p.refusal.Error())
}

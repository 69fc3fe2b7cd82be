// Package opengauss installs a stand-in for openGauss's gaussdb, gs_ctl, gs_initdb and gsql. It takes its
// behaviour from the source of releases 5.0.0 and 6.0.0, and refuses what they refuse. Whatever it does
// not model fails with "the stand-in does not model …". README.md gives its scope.
package opengauss

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Options choose what an installation stands in for.
type Options struct {
	// Release is 5.x.y or 6.x.y. The default is 6.0.0.
	Release string
	// User stands for the passwd name of the account that runs the programs, where that is not omm.
	User string
}

// Install builds the stand-in, and lays it out in home as in a real GAUSSHOME. It needs the go command,
// and a working directory inside this module.
func Install(ctx context.Context, home string, options Options) error {
	bin := filepath.Join(home, "bin")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", filepath.Join(bin, "gaussdb"),
		"github.com/dbwright/dbwright/test/standin/opengauss/cmd/standin")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the stand-in: %w: %s", err, output)
	}
	return errors.Join(
		os.Symlink("gaussdb", filepath.Join(bin, "gs_ctl")),
		os.Symlink("gaussdb", filepath.Join(bin, "gs_initdb")),
		os.Symlink("gaussdb", filepath.Join(bin, "gsql")),
		os.WriteFile(filepath.Join(home, "release"), []byte(options.Release), 0o644),
		os.WriteFile(filepath.Join(home, "user"), []byte(options.User), 0o644),
	)
}

package postgres

import (
	"path/filepath"
	"regexp"

	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

var imageVersion = postmaster.Version("postgres", regexp.MustCompile(`\(PostgreSQL\) (\d+)`))

// checkVersion comes before anything is written to dir.
func checkVersion(dir string) error {
	image, err := imageVersion()
	if err != nil {
		return err
	}
	return postmaster.CheckVersion("PostgreSQL", image, filepath.Join(dir, "PG_VERSION"))
}

package opengauss

import (
	"path/filepath"

	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// versionFile names the release that made the data, and builds copy it. The server's own files are the
// same in every release, so it would start on catalogs that need an upgrade. Even patch releases change them.
const versionFile = "dbwright_version"

var release = postmaster.NewRelease("openGauss", "gaussdb", `\(.*?(\d+\.\d+\.\d+\S*) build`, versionFile)

func recordVersion(dir string) error {
	image, err := release.Image()
	if err != nil {
		return err
	}
	return conf.Write(conf.File{Path: filepath.Join(dir, versionFile), Content: image + "\n"})
}

package opengauss

import (
	"path/filepath"
	"regexp"

	"github.com/dbwright/dbwright/internal/agent/engine/conf"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// versionFile names the release that made the data, and builds copy it. The server's own files are the
// same in every release, so it would start on catalogs that need an upgrade. Even patch releases change them.
const versionFile = "dbwright_version"

var imageVersion = postmaster.Version("gaussdb", regexp.MustCompile(`\(.*?(\d+\.\d+\.\d+\S*) build`))

func recordVersion(dir string) error {
	image, err := imageVersion()
	if err != nil {
		return err
	}
	return conf.Write(conf.File{Path: filepath.Join(dir, versionFile), Content: image + "\n"})
}

// checkVersion comes before anything is written to dir.
func checkVersion(dir string) error {
	image, err := imageVersion()
	if err != nil {
		return err
	}
	return postmaster.CheckVersion("openGauss", image, filepath.Join(dir, versionFile))
}

package opengauss

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/dbwright/dbwright/internal/agent/engine/conf"
)

var imageSample = sync.OnceValues(func() (conf.Sample, error) {
	return conf.ReadSample(filepath.Join(os.Getenv("GAUSSHOME"), "share", "postgresql", "postgresql.conf.sample"))
})

// checkImage returns an error unless the image can run the data in dir, with all of its own libraries.
func checkImage(dir string) error {
	if err := release.Check(dir); err != nil {
		return err
	}
	_, err := imageSample()
	return err
}

package postgres

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dbwright/dbwright/internal/agent/proc"
)

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// imageVersion returns the major version of the server on PATH.
var imageVersion = sync.OnceValues(func() (major string, err error) {
	err = proc.Run(context.Background(), func(line string) {
		if match := versionLine.FindStringSubmatch(line); match != nil {
			major = match[1]
		}
	}, "postgres", "--version")
	return major, err
})

// checkVersion comes before anything is written to dir.
func checkVersion(dir string) error {
	image, err := imageVersion()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(dir, "PG_VERSION"))
	if data := strings.TrimSpace(string(text)); err == nil && data != image {
		return fmt.Errorf("the image holds PostgreSQL %s, but the data is of version %s and is left untouched; set spec.image back", image, data)
	}
	return err
}

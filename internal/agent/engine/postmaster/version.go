package postmaster

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/dbwright/dbwright/internal/agent/proc"
)

// Version returns a function that tells the version of a server on PATH, as the pattern's group matches it.
func Version(program string, pattern *regexp.Regexp) func() (string, error) {
	return sync.OnceValues(func() (version string, err error) {
		err = proc.Run(context.Background(), func(line string) {
			if match := pattern.FindStringSubmatch(line); match != nil {
				version = match[1]
			}
		}, program, "--version")
		if err == nil && version == "" {
			err = fmt.Errorf("%s does not tell its version", program)
		}
		return version, err
	})
}

// CheckVersion returns an error unless the file at path names the image's version.
func CheckVersion(product, image, path string) error {
	text, err := os.ReadFile(path)
	if data := strings.TrimSpace(string(text)); err == nil && data != image {
		return fmt.Errorf("the image holds %s %s, but the data is of version %s and is left untouched; set spec.image back", product, image, data)
	}
	return err
}

package postmaster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

// Release tells whether the server on PATH can run some data.
type Release struct {
	product, file string
	// Image returns the server's version.
	Image func() (string, error)
}

// NewRelease describes a product whose program prints its version where the pattern's group matches, and
// whose data names its own in that file.
func NewRelease(product, program, pattern, file string) Release {
	line := regexp.MustCompile(pattern)
	return Release{product: product, file: file, Image: sync.OnceValues(func() (version string, err error) {
		err = proc.Run(context.Background(), func(text string) {
			if match := line.FindStringSubmatch(text); match != nil {
				version = match[1]
			}
		}, program, "--version")
		if err == nil && version == "" {
			err = fmt.Errorf("%s does not tell its version", program)
		}
		return version, err
	})}
}

// Check returns an error unless the data in dir is of the image's version. It comes before any write there.
func (r Release) Check(dir string) error {
	image, err := r.Image()
	if err != nil {
		return imageError{err}
	}
	text, err := os.ReadFile(filepath.Join(dir, r.file))
	switch data := strings.TrimSpace(string(text)); {
	case err != nil || data == image:
		return err
	case !anyVersion.MatchString(data):
		return fmt.Errorf("the data's %s names no version", r.file)
	default:
		return imageError{fmt.Errorf("the image holds %s %s, but the data is of version %s and is left untouched; set spec.image back", r.product, image, data)}
	}
}

var anyVersion = regexp.MustCompile(`^\d[[:graph:]]*$`)

// imageError is an engine.ErrUnfitImage in words of its own.
type imageError struct{ error }

func (imageError) Is(target error) bool { return target == engine.ErrUnfitImage }

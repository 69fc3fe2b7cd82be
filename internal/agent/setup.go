package agent

import (
	"errors"

	"github.com/dbwright/dbwright/internal/agent/engine"
)

// ReadSetup reads what the mounts hold for a server that makes a member's data.
func ReadSetup(configDir, certsDir string) (engine.Config, error) {
	files, errFiles := ReadFiles(configDir, certsDir)
	offer, errOffer := readOffer(configDir)
	return engine.Config{Files: files, Parameters: offer.Wanted}, errors.Join(errFiles, errOffer)
}

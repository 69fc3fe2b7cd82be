package doris

import (
	"strings"
	"testing"
)

// The schema refuses such a size only where it is new.
func TestAStoredSizeThatNoVolumeHasMakesNoClaim(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("{feSpec: {" + strings.Replace(claims, "1Gi", "'1e30'", 1) + "}}")
		f.expect("FrontendsReady", "must ask for at most 1Ei")
		f.expectObjects("demo-ms-0")
	})
}

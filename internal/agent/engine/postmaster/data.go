package postmaster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// SlotPrefix sets our slots apart from those that users make for logical decoding.
const SlotPrefix = "dbwright_"

// SlotName returns the name of the slot that keeps a member's log.
func SlotName(member string) string { return SlotPrefix + strings.ReplaceAll(member, "-", "_") }

// SystemID reads the first field of the control file. It is the same in every version, so it can be read
// even from an image that cannot run the data. Restored data adds the mark that sets it apart.
func SystemID(dir string) (string, error) {
	control, err := ReadControl(dir)
	if err != nil {
		return "", err
	}
	parts := []string{strconv.FormatUint(binary.NativeEndian.Uint64(control), 10)}
	for _, mark := range restoredMarks(dir) {
		parts = append(parts, strings.TrimPrefix(mark, restoredPrefix))
	}
	return strings.Join(parts, "-"), nil
}

// Remove removes those of the files in dir that exist.
func Remove(dir string, names ...string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// ParseLSN reads a position as the servers write it.
func ParseLSN(text string) (api.LSN, error) {
	var high, low uint32
	if _, err := fmt.Sscanf(text, "%X/%X", &high, &low); err != nil {
		return 0, fmt.Errorf("%q is not a position in the log", text)
	}
	return api.LSN(high)<<32 | api.LSN(low), nil
}

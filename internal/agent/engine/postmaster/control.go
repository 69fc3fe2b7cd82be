package postmaster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// Castagnoli is the table of the checksums in the control file and the log.
var Castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ReadControl returns the control file without its checksum. That follows the last field, wherever a version has it.
func ReadControl(dir string) ([]byte, error) {
	path := filepath.Join(dir, "global", "pg_control")
	control, err := readChecked(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// openGauss keeps a copy, and starts from that if it must.
		if spare, err := readChecked(path + ".backup"); err == nil {
			return spare, nil
		}
	}
	return control, err
}

func readChecked(path string) ([]byte, error) {
	const word = 4
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var sum uint32
	for end := word; end+word <= len(data); end += word {
		if sum = crc32.Update(sum, Castagnoli, data[end-word:end]); end > 2*word && sum == binary.NativeEndian.Uint32(data[end:]) {
			return data[:end], nil
		}
	}
	return nil, fmt.Errorf("%s has no valid checksum", path)
}

// The log is made of pages, each of which begins with a header. A segment's first has a longer one.
const (
	PageSize                = 8192
	shortHeader, longHeader = 24, 40
	recordAlignment         = 8
)

// HeaderSize returns the length of the header of the page that holds a position.
func HeaderSize(position api.LSN) api.LSN {
	if position%engine.SegmentSize < PageSize {
		return longHeader
	}
	return shortHeader
}

// RecordEnd returns the position that follows a record of that length.
func RecordEnd(start api.LSN, length uint32) api.LSN {
	left := api.LSN(length)
	for room := PageSize - start%PageSize; left > room; room = PageSize - start%PageSize {
		start, left = start+room, left-room
		start += HeaderSize(start)
	}
	return (start + left + recordAlignment - 1) &^ (recordAlignment - 1)
}

// CleanEnd implements engine.Engine, for a server that keeps its log in that folder of the data directory.
// The last record of a clean shutdown is its checkpoint, and a record begins with its length.
func CleanEnd(ctx context.Context, dir, logDir string) (api.LSN, error) {
	start, err := LastCheckpoint(ctx, dir)
	if err != nil {
		return 0, err
	}
	const timelineDigits = 8
	copies, _ := fs.Glob(os.DirFS(filepath.Join(dir, logDir)), "????????"+SegmentName(0, start)[timelineDigits:])
	if len(copies) == 0 {
		return 0, errors.New("the log lacks its last checkpoint")
	}
	segment, err := os.Open(filepath.Join(dir, logDir, slices.Max(copies)))
	if err != nil {
		return 0, err
	}
	defer segment.Close()
	var length [4]byte
	if _, err := segment.ReadAt(length[:], int64(start%engine.SegmentSize)); err != nil {
		return 0, err
	}
	return RecordEnd(start, binary.NativeEndian.Uint32(length[:])), nil
}

//go:build e2e

package harness

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// Both engines lay these out alike.
const (
	segmentSize = 16 << 20
	pageSize    = 8 << 10
	// checkpointAt is where the control file has the position of the last checkpoint's record.
	checkpointAt = 32
	// addressAt is where a page of the log has its own position. That of a recycled page is an earlier one.
	addressAt = 8
)

// ErrNothingToReplay means that a log ends too soon after its last checkpoint to be harmed in between.
var ErrNothingToReplay = errors.New("the log has too little to replay")

// Path returns that of a file in the data directory, as the machine sees it.
func (d Disk) Path(name string) string { return filepath.Join(d.dir, api.DataDir, name) }

// DamageLog changes 16 bytes of the log that recovery must replay. A depth of 0 is near its end, and 1 near its start.
func (d Disk) DamageLog(depth float64) error {
	log, at, err := d.pickPage(depth)
	if err != nil {
		return err
	}
	return Damage(log.of(at), at%segmentSize+pageSize/2)
}

// ShortenLog ends the log at a page that is picked as by DamageLog.
func (d Disk) ShortenLog(depth float64) error {
	log, at, err := d.pickPage(depth)
	if err != nil {
		return err
	}
	for start, file := range log {
		if start+segmentSize > at {
			err = errors.Join(err, os.Truncate(file, max(at-start, 0)), os.Truncate(file, segmentSize))
		}
	}
	return err
}

// Damage inverts 16 bytes of a file.
func Damage(path string, at int64) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	var data [16]byte
	if _, err := file.ReadAt(data[:], at); err != nil {
		return err
	}
	for i := range data {
		data[i] ^= 0xff
	}
	_, err = file.WriteAt(data[:], at)
	return err
}

// segments are the files of a log, by the position at which each starts.
type segments map[int64]string

func (s segments) of(position int64) string { return s[position-position%segmentSize] }

// pickPage returns the position of a full page that lies wholly after the last checkpoint.
func (d Disk) pickPage(depth float64) (segments, int64, error) {
	control, err := os.ReadFile(d.Path("global/pg_control"))
	if err != nil {
		return nil, 0, err
	}
	checkpoint := int64(binary.NativeEndian.Uint64(control[checkpointAt:]))
	log, err := d.segments()
	if err != nil {
		return nil, 0, err
	}
	var pages []int64
	for _, start := range slices.Sorted(maps.Keys(log)) {
		if start+segmentSize <= checkpoint {
			continue
		}
		data, err := os.ReadFile(log[start])
		if err != nil {
			return nil, 0, err
		}
		written := func(at int64) bool {
			return at+pageSize <= int64(len(data)) && int64(binary.NativeEndian.Uint64(data[at+addressAt:])) == start+at
		}
		for at := int64(0); written(at + pageSize); at += pageSize {
			if start+at > checkpoint+pageSize/2 {
				pages = append(pages, start+at)
			}
		}
	}
	if len(pages) == 0 {
		return nil, 0, ErrNothingToReplay
	}
	return log, pages[int((1-depth)*float64(len(pages)-1))], nil
}

// segments takes each from the latest timeline that has it.
func (d Disk) segments() (segments, error) {
	dir := d.Path(ByEngine("pg_wal", "pg_xlog"))
	files, err := os.ReadDir(dir)
	log := segments{}
	for _, file := range files {
		var timeline, high, low int64
		if _, err := fmt.Sscanf(file.Name()+"\n", "%8X%8X%8X\n", &timeline, &high, &low); err == nil {
			log[high<<32+low*segmentSize] = filepath.Join(dir, file.Name())
		}
	}
	return log, err
}

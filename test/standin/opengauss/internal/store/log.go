package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// LSN is a position in the log.
type LSN uint64

// SegmentSize is the span of positions in one file of the log.
const SegmentSize = 16 << 20

const (
	segmentHeader  = 0x28
	checkpointFile = "base/checkpoint"
)

func (l LSN) String() string { return fmt.Sprintf("%X/%X", uint64(l>>32), uint32(l)) }

// Segment returns the start of the file that holds the position.
func (l LSN) Segment() LSN { return l - l%SegmentSize }

// FileName returns the name of that file. The timeline is 1 for ever.
func (l LSN) FileName() string {
	return fmt.Sprintf("%08X%08X%08X", 1, uint64(l>>32), uint32(l)/SegmentSize)
}

// Kind says what a record does.
type Kind int

// The kinds of record.
const (
	Commit Kind = iota
	Checkpoint
	Switch
)

// Mark identifies a record among the logs of all members.
type Mark struct {
	Start LSN
	CRC   uint32
}

// Record is one entry of the log.
type Record struct {
	Mark
	End     LSN
	Term    uint32
	Kind    Kind
	Time    time.Time
	Changes Catalog
}

func (r Record) encode() []byte {
	line, _ := json.Marshal(r) // Nothing in a record can fail to encode.
	return append(line, '\n')
}

func (r Record) checksum() uint32 {
	r.CRC = 0
	return crc32.ChecksumIEEE(r.encode())
}

// Log is the log of a data directory, with the result of replaying it. It does not sync its files.
type Log struct {
	Catalog Catalog
	// Checkpoint is the latest record up to which the catalog has been saved.
	Checkpoint Record
	// Records are all that have not been removed.
	Records []Record `json:"-"`

	dir string
}

// Create starts the log of a new cluster.
func Create(dir string, catalog Catalog) error {
	l := &Log{dir: dir, Catalog: catalog}
	return l.Append(l.Next(Checkpoint, 1, Catalog{}))
}

// Open reads a log, and replays it from its checkpoint. It cuts off a torn last record.
func Open(dir string) (*Log, error) {
	l := &Log{dir: dir}
	saved, err := os.ReadFile(filepath.Join(dir, checkpointFile))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(saved, l); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(filepath.Join(dir, LogDir))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := l.replay(filepath.Join(dir, LogDir, file.Name())); err != nil {
			return nil, err
		}
	}
	if !l.Holds(l.Checkpoint.Mark) {
		return nil, errors.New("could not locate a valid checkpoint record")
	}
	return l, nil
}

func (l *Log) replay(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var valid int64
	for line := range bytes.Lines(text) {
		var r Record
		if err := json.Unmarshal(line, &r); err != nil || r.CRC != r.checksum() || !bytes.HasSuffix(line, []byte("\n")) {
			return os.Truncate(path, valid)
		}
		valid += int64(len(line))
		if l.Records = append(l.Records, r); r.Start > l.Checkpoint.Start {
			l.Catalog.apply(r.Changes)
		}
	}
	return nil
}

// Last returns the latest record.
func (l *Log) Last() Record {
	if len(l.Records) == 0 {
		return Record{End: SegmentSize + segmentHeader}
	}
	return l.Records[len(l.Records)-1]
}

// From returns the records that start at a position or later.
func (l *Log) From(position LSN) []Record {
	i, _ := slices.BinarySearchFunc(l.Records, position, func(r Record, at LSN) int { return cmp.Compare(r.Start, at) })
	return l.Records[i:]
}

// Holds reports whether the log has that very record.
func (l *Log) Holds(mark Mark) bool {
	records := l.From(mark.Start)
	return len(records) > 0 && records[0].Mark == mark
}

// Next makes the record that follows the latest.
func (l *Log) Next(kind Kind, term uint32, changes Catalog) Record {
	r := Record{Mark: Mark{Start: l.Last().End}, Term: term, Kind: kind, Time: time.Now().UTC(), Changes: changes}
	if r.End = r.Start + LSN(len(r.encode())+7)&^7; kind == Switch {
		r.End = r.Start.Segment() + SegmentSize + segmentHeader
	}
	r.CRC = r.checksum()
	return r
}

// Append writes a record and replays it. After a checkpoint it saves the catalog.
func (l *Log) Append(r Record) error {
	file, err := os.OpenFile(filepath.Join(l.dir, LogDir, r.Start.FileName()), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(r.encode())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	l.Records = append(l.Records, r)
	if l.Catalog.apply(r.Changes); r.Kind != Checkpoint {
		return nil
	}
	l.Checkpoint = r
	saved, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return Replace(filepath.Join(l.dir, checkpointFile), saved)
}

// Remove deletes the files before the one that holds a position.
func (l *Log) Remove(before LSN) error {
	for l.Records[0].Start < before.Segment() {
		oldest := l.Records[0].Start
		if err := os.Remove(filepath.Join(l.dir, LogDir, oldest.FileName())); err != nil {
			return err
		}
		l.Records = l.From(oldest.Segment() + SegmentSize)
	}
	return nil
}

package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"
)

// LSN is a position in the log.
type LSN uint64

// SegmentSize is the length of one file of the log. A byte's position gives its file and its offset there.
const SegmentSize = 16 << 20

const (
	segmentHeader = 0x28
	// recordHeader holds a record's length and the checksum of its body.
	recordHeader = 8
	// maxRecord is the room that must be left in a file, as no record spans two.
	maxRecord = 1 << 20
)

func (l LSN) String() string { return fmt.Sprintf("%X/%X", uint64(l>>32), uint32(l)) }

// Segment returns the start of the file that holds the position.
func (l LSN) Segment() LSN { return l - l%SegmentSize }

// FileName returns the name of that file. The timeline is 1 for ever.
func (l LSN) FileName() string {
	return fmt.Sprintf("%08X%08X%08X", 1, uint64(l>>32), uint32(l)/SegmentSize)
}

func (l LSN) path(dir string) string { return filepath.Join(dir, LogDir, l.FileName()) }

// Kind says what a record does.
type Kind int

// The kinds of record. A Note is one at which no recovery stops, such as a term's.
const (
	Commit Kind = iota
	Checkpoint
	Switch
	Note
	BackupEnd
)

// Mark identifies a record among the logs of all members.
type Mark struct {
	Start LSN
	CRC   uint32
}

// Record is one entry of the log.
type Record struct {
	Mark
	End LSN
	Body
}

// Body is what follows a record's header.
type Body struct {
	Kind    Kind
	Term    uint32
	Time    time.Time
	Changes Catalog `json:",omitzero"`
	// Limits is set in the Note that announces a change of them.
	Limits Limits `json:",omitzero"`
}

func (b Body) encode() []byte {
	text, _ := json.Marshal(b) // Nothing in a record can fail to encode.
	return text
}

// at returns the record that has this body at a position.
func (b Body) at(start LSN) Record {
	text := b.encode()
	r := Record{Mark: Mark{start, crc32.ChecksumIEEE(text)}, End: start + LSN(recordHeader+len(text)+7)&^7, Body: b}
	if b.Kind == Switch || r.End > start.Segment()+SegmentSize-maxRecord {
		r.End = start.Segment() + SegmentSize + segmentHeader
	}
	return r
}

// write puts a record in its file, and makes the one in which the next will be.
func (r Record) write(dir string) error {
	text := r.encode()
	if len(text) > maxRecord-recordHeader {
		return errors.New("the transaction is too large for the stand-in's log")
	}
	header := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(recordHeader+len(text))), r.CRC)
	return errors.Join(writeAt(dir, r.Start, append(header, text...)), writeAt(dir, r.End, nil))
}

func writeAt(dir string, position LSN, data []byte) error {
	file, err := os.OpenFile(position.path(dir), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, int64(position%SegmentSize))
	return errors.Join(err, file.Truncate(SegmentSize), file.Close())
}

// readSegment returns the records of a file, up to the first that is not whole.
func readSegment(dir string, segment LSN) (records []Record) {
	data, _ := os.ReadFile(segment.path(dir)) // The log ends at a file that is missing.
	for at := segment + segmentHeader; len(data) == SegmentSize && at.Segment() == segment; at = records[len(records)-1].End {
		header, rest := data[at-segment:], data[at-segment+recordHeader:]
		text := rest[:min(len(rest), max(int(binary.NativeEndian.Uint32(header))-recordHeader, 0))]
		var body Body
		if crc32.ChecksumIEEE(text) != binary.NativeEndian.Uint32(header[4:]) || json.Unmarshal(text, &body) != nil {
			break
		}
		records = append(records, body.at(at))
	}
	return records
}

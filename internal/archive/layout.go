// Package archive keeps a cluster's base backups and its log in a bucket, and restores from there.
// docs/archive.md describes the format.
//
// The log is one stream of bytes, cut into pieces. A chain is a stretch of it without a gap. Each
// primary that writes to a chain leaves a tip, which says from where on its pieces overrule those of
// earlier epochs. So no primary ever changes another's files, and one that has been deposed does no harm.
package archive

import (
	"errors"
	"fmt"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
)

// format is the version of the layout.
const format = 1

const (
	labelFile    = "archive.json"
	tipsDir      = "tips/"
	walDir       = "wal/"
	backupsDir   = "backups/"
	restoredDir  = "restored/"
	manifestFile = "backup.json"
)

// partSize bounds a part of a backup and a piece of the log, before compression.
const partSize = engine.SegmentSize / 2

// label says whose archive a folder is.
type label struct {
	Format int    `json:"format"`
	Engine string `json:"engine"`
	System string `json:"system"`
	// Cluster is NAMESPACE/NAME, and Began when it first wrote here. Either may be unknown.
	Cluster string    `json:"cluster,omitempty"`
	Began   time.Time `json:"began,omitzero"`
}

// chain numbers a stretch of log.
type chain uint64

// next returns the number of a new chain. The epoch keeps two primaries from choosing the same.
func (c chain) next(epoch int64) chain { return max(c+1, chain(epoch)<<16) }

func (c chain) dir() string { return fmt.Sprintf("%s%012X/", walDir, uint64(c)) }

// at returns a name that sorts just before those of the pieces which begin at a position.
func (c chain) at(position api.LSN) string { return fmt.Sprintf("%s%016X", c.dir(), uint64(position)) }

// tip is how far the primary of one epoch has brought a chain.
type tip struct {
	Epoch int64 `json:"epoch"`
	Chain chain `json:"chain"`
	// Start is where it took the chain over, and Follows from which epoch. A chain's first tip follows 0.
	Follows int64   `json:"follows,omitempty"`
	Start   api.LSN `json:"start"`
	End     api.LSN `json:"end"`
	// Until is the time through which the log up to End is complete.
	Until   time.Time      `json:"until,omitzero"`
	History []api.Position `json:"history,omitempty"`
}

func tipName(epoch int64, c chain) string {
	return fmt.Sprintf("%s%08X-%012X.json", tipsDir, epoch, uint64(c))
}

func (t tip) name() string { return tipName(t.Epoch, t.Chain) }

// piece is a file of the log. Its name holds all that is known of it, so that a listing is enough.
type piece struct {
	from, to api.LSN
	epoch    int64
	// The log up to its start is complete through since, and up to its end through until. Each is in microseconds, or 0.
	since, until int64
	sum          uint64
}

const pieceName = "%016X-%016X-%08X-%d-%d-%016X.zst"

func (p piece) name(c chain) string {
	return c.dir() + fmt.Sprintf(pieceName, uint64(p.from), uint64(p.to), p.epoch, p.since, p.until, p.sum)
}

// parsePiece undoes piece.name.
func parsePiece(name string) (c chain, p piece, ok bool) {
	_, err := fmt.Sscanf(name, walDir+"%X/"+pieceName, &c, &p.from, &p.to, &p.epoch, &p.since, &p.until, &p.sum)
	return c, p, err == nil && p.name(c) == name && p.from < p.to && p.to <= endOfPart(p.from)
}

func timeOf(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

// manifest describes a base backup. It is written last, once the log through its end is in the archive.
type manifest struct {
	api.Backup
	Request  api.BackupRequest `json:"request,omitzero"`
	Database string            `json:"database"`
	Owner    string            `json:"owner"`
	Epoch    int64             `json:"epoch"`
	Chain    chain             `json:"chain"`
	Parts    int               `json:"parts"`
	// Sum is that of the whole tar archive.
	Sum uint64 `json:"xxh64,string"`
}

func backupDir(id string) string { return backupsDir + id + "/" }

func partName(id string, index int) string { return fmt.Sprintf("%s%08d.zst", backupDir(id), index) }

func segmentOf(position api.LSN) api.LSN { return position - position%engine.SegmentSize }

func endOfPart(position api.LSN) api.LSN { return position - position%partSize + partSize }

func troublef(reason api.TroubleReason, format string, args ...any) error {
	return api.Trouble{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func missing(name string) error { return troublef(api.ReasonFileMissing, "%s is missing", name) }

func damaged(name string, cause error) error {
	return troublef(api.ReasonFileDamaged, "%s is damaged: %v", name, cause)
}

func is(err error, reason api.TroubleReason) bool {
	trouble, ok := errors.AsType[api.Trouble](err)
	return ok && trouble.Reason == reason
}

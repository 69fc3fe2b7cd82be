package sim

import (
	"fmt"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// wal is a write-ahead log, told by where each of its epochs ends. An epoch has one writer, so a position
// identifies a record and all that precede it. A copy of the value is a copy of the log.
type wal struct {
	end    api.Position
	before *wal
}

// fork returns the log with a first record in a new epoch.
func (l wal) fork(epoch int64) wal {
	return wal{end: api.Position{Epoch: epoch, LSN: l.end.LSN + 1}, before: &l}
}

func (l *wal) write() api.LSN {
	l.end.LSN++
	return l.end.LSN
}

// reach returns how far the log goes in an epoch, or 0 if it does not pass through it.
func (l *wal) reach(epoch int64) api.LSN {
	for ; l != nil; l = l.before {
		if l.end.Epoch == epoch {
			return l.end.LSN
		}
	}
	return 0
}

func (l *wal) holds(p api.Position) bool { return p.LSN <= l.reach(p.Epoch) }

// upTo returns the part that a standby has when it has received this much.
func (l wal) upTo(lsn api.LSN) wal {
	for l.before != nil && l.before.end.LSN >= lsn {
		l = *l.before
	}
	l.end.LSN = lsn
	return l
}

func (l wal) String() string {
	end := fmt.Sprintf("%d/%d", l.end.Epoch, l.end.LSN)
	if l.before == nil {
		return end
	}
	return l.before.String() + " " + end
}

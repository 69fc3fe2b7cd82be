package sim

import (
	"fmt"

	"github.com/dbwright/dbwright/internal/agent/api"
)

// record identifies one in a log, and all that precede it. Members see only its position, which is ambiguous
// if two runs of a server write at it.
type record struct {
	api.Position
	run int
}

// wal is a write-ahead log, told by where each run of a primary ends in it. A copy of the value is a copy of the log.
type wal struct {
	end    record
	before *wal
}

// fork returns the log with a first record of a new run.
func (l wal) fork(epoch int64, run int) wal {
	return wal{end: record{api.Position{Epoch: epoch, LSN: l.end.LSN + 1}, run}, before: &l}
}

func (l *wal) write() api.LSN {
	l.end.LSN++
	return l.end.LSN
}

// last returns the last record that matches, or the zero record.
func (l *wal) last(matches func(record) bool) record {
	for ; l != nil; l = l.before {
		if matches(l.end) {
			return l.end
		}
	}
	return record{}
}

// reach returns how far the log goes in a run, or 0 if it does not pass through it.
func (l *wal) reach(run int) api.LSN { return l.last(func(r record) bool { return r.run == run }).LSN }

// leaves does the same for an epoch, which is all that a member can tell.
func (l *wal) leaves(epoch int64) api.LSN {
	return l.last(func(r record) bool { return r.Epoch == epoch }).LSN
}

func (l *wal) holds(r record) bool { return r.LSN <= l.reach(r.run) }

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

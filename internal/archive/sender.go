package archive

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/archive/store"
)

// maxRound is how much is sent before the tip moves, so that a long backlog shrinks as it goes.
const maxRound = 4 * engine.SegmentSize

// Primary is the server whose log is sent.
type Primary struct {
	engine.Source
	Engine, System string
	Epoch          int64
}

// sender adds to the present chain. It keeps nothing that it cannot learn again from the bucket and the
// server's files, and after any failure it is replaced.
type sender struct {
	Primary
	files store.Store
	catalog
}

// mark is a position of the log, and a time through which the log up to there is complete.
type mark struct {
	lsn  api.LSN
	time time.Time
}

// newSender claims the cluster's archive in a folder, and takes its present chain over from where the server's
// log last agrees with it. If the two have nothing in common, a new chain begins.
func newSender(ctx context.Context, folder store.Store, primary Primary, cluster string, end api.LSN) (*sender, error) {
	dir, err := claim(ctx, folder, label{Format: format, Engine: primary.Engine, System: primary.System, Cluster: cluster})
	if err != nil {
		return nil, err
	}
	files := within(folder, dir)
	s := &sender{Primary: primary, files: files}
	if s.catalog, err = readCatalog(ctx, files); err != nil {
		return nil, err
	}
	last := s.present()
	if last.Epoch > s.Epoch {
		return nil, overtaken(last.Epoch, s.Epoch)
	}
	agreed, err := s.agreement(ctx, min(last.End, end))
	if err != nil {
		return nil, err
	}

	next := tip{Epoch: s.Epoch, Chain: last.Chain, Follows: last.Epoch, Start: agreed.lsn, End: agreed.lsn, Until: agreed.time}
	switch {
	case last.Epoch == s.Epoch && agreed.lsn >= last.End:
		return s, nil
	case last.Epoch == s.Epoch || agreed.lsn == 0:
		start := segmentOf(end - 1)
		next = tip{Epoch: s.Epoch, Chain: last.Chain.next(s.Epoch), Start: start, End: start}
		if last.Epoch != 0 {
			slog.Warn("The server no longer has the log that continues the archive, so a new backup is needed", "archived", last.End, "resuming", start)
		}
	}
	if next.History, err = s.History(); err != nil {
		return nil, err
	}
	s.tips = append(s.tips, next)
	return s, putJSON(ctx, files, next.name(), next)
}

func overtaken(later, own int64) error {
	return troublef(api.ReasonForeignArchive, "the archive has been continued in epoch %d, and this primary leads epoch %d", later, own)
}

func (s *sender) checkLabel(ctx context.Context) error {
	found, err := readLabel(ctx, s.files)
	if err == nil && found.System != s.System {
		return troublef(api.ReasonForeignArchive, "another cluster has taken the archive's place; choose another spec.backup.path")
	}
	return err
}

// agreement returns the end of the last piece that the server's own log equals, looking back from a
// position for as long as the server has files. It returns the zero mark if there is none.
func (s *sender) agreement(ctx context.Context, below api.LSN) (agreed mark, _ error) {
	b := newBuffer()
	defer b.release()
	l := s.latest(s.present().Chain)
	for end := below; end > 0 && agreed.lsn == 0; end = segmentOf(end - 1) {
		if err := s.read(b, end-1, end); errors.Is(err, fs.ErrNotExist) {
			break
		}
		for p, err := range l.pieces(ctx, s.files, segmentOf(end-1), end) {
			if is(err, api.ReasonFileMissing) || p.to > end {
				break
			}
			if err != nil {
				return mark{}, err
			}
			if err := s.read(b, p.from, p.to); err != nil {
				return mark{}, err
			}
			if !b.holds(p) {
				break
			}
			agreed = mark{p.to, cmp.Or(timeOf(p.until), agreed.time)}
		}
	}
	return agreed, nil
}

// read fills a buffer from the server's log.
func (s *sender) read(b *buffer, from, to api.LSN) error {
	path, err := s.Segment(from)
	if err != nil {
		return err
	}
	segment, err := os.Open(path)
	if err != nil {
		return err
	}
	defer segment.Close()
	if _, err := segment.ReadAt(b.sized(int(to-from)), int64(from%engine.SegmentSize)); err != nil {
		return err
	}
	// A server that has given the file up renames it before it writes there again.
	_, err = os.Stat(path)
	return err
}

// send brings the tip to a goal, or a round closer to it. An earlier mark may tell for how long the log stood still.
func (s *sender) send(ctx context.Context, earlier, goal mark) error {
	if err := s.checkLabel(ctx); err != nil {
		return err
	}
	next := s.present()
	if limit := segmentOf(next.End) + maxRound; goal.lsn > limit {
		goal = mark{lsn: limit}
	}
	uploads, uploading := errgroup.WithContext(ctx)
	uploads.SetLimit(cores + 1)
	for next.End < goal.lsn && uploading.Err() == nil {
		p := piece{from: next.End, to: min(endOfPart(next.End), goal.lsn), epoch: s.Epoch}
		if p.from == earlier.lsn {
			p.since = earlier.time.UnixMicro()
		}
		if next.End = p.to; p.to == goal.lsn && !goal.time.IsZero() {
			p.until = goal.time.UnixMicro()
		}
		uploads.Go(func() error { return s.sendPiece(uploading, p) })
	}
	if err := cmp.Or(uploads.Wait(), ctx.Err()); err != nil {
		return err
	}
	next.Until = cmp.Or(goal.time, next.Until)
	if err := putJSON(ctx, s.files, next.name(), next); err != nil {
		return err
	}
	s.tips = append(slices.Clone(s.tips[:len(s.tips)-1]), next)
	return nil
}

func (s *sender) sendPiece(ctx context.Context, p piece) error {
	b := newBuffer()
	defer b.release()
	if err := s.read(b, p.from, p.to); err != nil {
		return err
	}
	p.sum = xxhash.Sum64(b.plain)
	return b.upload(ctx, s.files, p.name(s.present().Chain))
}

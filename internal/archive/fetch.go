package archive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/archive/store"
)

// The files through which a restore and its fetches talk, as the server stands between them.
const (
	errandFile  = "errand.json"
	troubleFile = "trouble.json"
)

// fetchers is how many pieces are downloaded at once. A quiet cluster's segment has very many small ones.
const fetchers = 8

// ErrNotInLog answers a server that asks for a file which the restore does not hold. Each does, at its end.
var ErrNotInLog = errors.New("that file is not part of the log")

// errand is all that a fetch needs to know.
type errand struct {
	Bucket api.Bucket
	// Dir is the archive's, within the bucket's folder.
	Dir string
	plan
}

func (e errand) save(dir string) error {
	data, err := json.Marshal(e)
	return errors.Join(err, os.RemoveAll(dir), os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, errandFile), data, 0o600))
}

// Fetch puts the segment with that name together at path, for the restore that works in dir.
func Fetch(ctx context.Context, open Opener, dir, name, path string) error {
	err := fetch(ctx, open, dir, name, path)
	if err != nil && !errors.Is(err, ErrNotInLog) {
		data, _ := json.Marshal(api.TroubleOf(err))
		_ = os.WriteFile(filepath.Join(dir, troubleFile), data, 0o600) // The exit status stops the server too.
	}
	return err
}

func failedFetch(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, troubleFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var trouble api.Trouble
	if err := errors.Join(err, json.Unmarshal(data, &trouble)); err != nil {
		return err
	}
	return trouble
}

func fetch(ctx context.Context, open Opener, dir, name, path string) error {
	var e errand
	data, err := os.ReadFile(filepath.Join(dir, errandFile))
	if err := errors.Join(err, json.Unmarshal(data, &e)); err != nil {
		return err
	}
	var timeline, high, low uint32
	_, err = fmt.Sscanf(name+"\n", "%08X%08X%08X\n", &timeline, &high, &low)
	start := api.LSN(high)<<32 + api.LSN(low)*engine.SegmentSize
	if err != nil || start < e.Start || start >= e.End {
		return ErrNotInLog
	}
	files, err := open(ctx, e.Bucket)
	if err != nil {
		return err
	}
	segment, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(e.assemble(ctx, within(patient{files}, e.Dir), start, segment), segment.Close())
}

// assemble leaves zeros from the plan's end on, where the server therefore finds the log to end.
func (p plan) assemble(ctx context.Context, files store.Store, start api.LSN, segment *os.File) error {
	if err := segment.Truncate(engine.SegmentSize); err != nil {
		return err
	}
	downloads, ctx := errgroup.WithContext(ctx)
	downloads.SetLimit(fetchers)
	for found, err := range p.Line.pieces(ctx, files, start, min(start+engine.SegmentSize, p.End)) {
		downloads.Go(func() error {
			if err != nil {
				return err
			}
			b, name := newBuffer(), found.name(p.Line.last().Chain)
			defer b.release()
			if err := b.download(ctx, files, name); err != nil {
				return err
			}
			if !b.holds(found) {
				return damaged(name, errors.New("it does not match the checksum in its name"))
			}
			_, err := segment.WriteAt(b.plain[:min(found.to, p.End)-found.from], int64(found.from-start))
			return err
		})
	}
	return downloads.Wait()
}

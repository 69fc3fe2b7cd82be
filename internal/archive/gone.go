package archive

import (
	"context"
	"log/slog"
	"slices"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/archive/store"
)

// searchesPerStep bounds how long the log waits while backups are looked for.
const searchesPerStep = 16

// searchBackups looks for the completed backups that the catalog lacks. One may be in another of the folder's
// archives, or have a damaged manifest, and has then not gone.
func (a *archiver) searchBackups(ctx context.Context) {
	held := map[string]bool{}
	for _, backup := range a.known.backups {
		held[backup.ID] = true
	}
	ids := slices.DeleteFunc(slices.Clone(a.Completed), func(id string) bool {
		_, searched := a.gone[id]
		return held[id] || searched
	})
	if len(ids) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if err := search(ctx, a.folder, ids[:min(len(ids), searchesPerStep)], a.gone); err != nil {
		slog.Warn("Cannot tell whether some backups have been removed", "cause", err)
	}
}

// search notes of each backup whether it has gone.
func search(ctx context.Context, files store.Store, ids []string, gone map[string]bool) error {
	archives, err := readArchives(ctx, files)
	if err != nil {
		return err
	}
	for _, id := range ids {
		var found bool
		for _, a := range archives {
			_, err := files.Get(ctx, a.dir+backupDir(id)+manifestFile, nil)
			if err != nil && !is(err, api.ReasonFileMissing) {
				return err
			}
			found = found || err == nil
		}
		gone[id] = !found
	}
	return nil
}

func (a *archiver) goneBackups() (ids []string) {
	for _, id := range a.Completed {
		if a.gone[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

package archive

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/dbwright/dbwright/internal/agent/api"
)

func TestBackupsThatHaveGoneAreTold(t *testing.T) {
	scenario(t, func(f *fixture) {
		complete := func(name string) string {
			id := f.request(name).Answers[0].Backup.ID
			f.order.Requests, f.order.Completed = nil, append(slices.Clone(f.order.Completed), id)
			f.brief()
			f.after(time.Minute)
			return id
		}
		expectGone := func(why string, ids ...string) {
			t.Helper()
			f.expect(slices.Equal(f.settle().Gone, ids), why)
		}
		f.start()
		sources := complete("source's")
		f.stop()
		f.comeBack("ours-a", api.Restore{})
		f.start()
		first, second := complete("first"), complete("second")
		expectGone("all are there, though one is in the earlier archive")

		f.order.Retention = time.Second
		f.brief()
		f.after(pruneEvery)
		expectGone("retention has taken one", first)
		f.bucket.setRefusal(outage)
		f.expect(f.failOver(0).Gone == nil, "a bucket that does not answer has lost nothing")
		f.bucket.with(func() { f.bucket.files[restoredDir+"a/"+backupDir(second)+manifestFile] = []byte("{") })
		f.bucket.setRefusal(nil)
		expectGone("the next primary tells the same, and damage is no removal", first)

		f.check(f.bucket.Delete(context.Background(), f.bucket.names(backupDir(sources))...))
		f.after(pruneEvery)
		expectGone("a removal by hand is found", sources, first)
	})
}

package opengauss

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// syncArchive tells every member of spec.backup, and passes on the primary's word about the bucket.
// Nothing here keeps the resource from being Ready.
func (p *pass) syncArchive(ctx context.Context) {
	if p.og.Spec.Backup == nil {
		p.withdrawArchives(ctx)
		return
	}
	archive, obstacle := p.wantedArchive(ctx)
	if archive == nil {
		p.withdrawArchives(ctx)
		p.describeArchive(obstacle, obstacle)
		return
	}
	p.describeArchive(errors.Join(obstacle, p.sendArchive(ctx, *archive)), nil)
}

// wantedArchive returns what members should hold, but for the requests, or nil. A bad schedule gives
// both an archive and a problem, because the log would otherwise pile up on the primary's volume.
func (p *pass) wantedArchive(ctx context.Context) (*api.Archive, error) {
	spec := p.og.Spec.Backup
	archive, errs := resources.Archive(p.og)
	access, unusable := p.accessTo(ctx, resources.BackupField, spec.Location)
	var err, unscheduled error
	if archive.Schedule, err = resources.Schedule(spec.Schedule); err != nil {
		unscheduled = status.Problemf(status.ReasonInvalidSpec, "%s %q is not used, and %s takes its place: %v",
			resources.BackupField.Child("schedule"), spec.Schedule, v1.DefaultSchedule, err)
		archive.Schedule, _ = resources.Schedule(v1.DefaultSchedule)
	}
	archive.Database, archive.Owner = cmp.Or(p.og.Status.Database, p.account.Database), cmp.Or(p.og.Status.Owner, p.account.Owner)
	if len(errs) > 0 || unusable != nil || archive.Owner == "" {
		return nil, errors.Join(invalidSpec(errs), unusable, unscheduled)
	}
	archive.Cluster = p.key.String()
	archive.Version = termsVersion(archive) + digest("%#v %s", archive, access.version) + "-"
	access.grant(&archive.Bucket)
	return &archive, unscheduled
}

// folderVersion is how the version of every archive in that folder begins. The terms follow, the rest of the
// settings, and then the Backups, so that a report tells which of the four its member holds.
func folderVersion(b api.Bucket) string { return digest("%q %q %q", b.Endpoint, b.Name, b.Path) + "-" }

// termsVersion adds what decides which files are removed, and how the others are stored.
func termsVersion(a api.Archive) string {
	return folderVersion(a.Bucket) + digest("%d %q %q", a.Retention, a.Bucket.Encryption, a.Bucket.KMSKey) + "-"
}

// holdsObsoleteArchive reports whether a member would write where, or as, spec.backup does not say. One that
// merely has an older key or schedule should go on until it can be given the new.
func (p *pass) holdsObsoleteArchive(m member) bool {
	if m.Report == nil || m.Report.ArchiveVersion == "" {
		return false
	}
	if p.og.Spec.Backup == nil {
		return true
	}
	archive, errs := resources.Archive(p.og)
	return len(errs) > 0 || !strings.HasPrefix(m.Report.ArchiveVersion, termsVersion(archive))
}

// withdrawArchives takes away the obsolete ones, when there is none to send in their place.
func (p *pass) withdrawArchives(ctx context.Context) {
	for _, m := range p.members {
		if p.holdsObsoleteArchive(m) {
			_ = p.startArchive(ctx, m, api.NoArchive()) // The task's end brings another pass.
		}
	}
}

func (p *pass) startArchive(ctx context.Context, m member, archive api.Archive) error {
	return p.tell(ctx, m, m.Name+"/archive", m.Report.Order, func(ctx context.Context, agent agentClient) error {
		if err := p.confirmRecord(ctx); err != nil { // A retention from an old cache could prune backups.
			return err
		}
		return agent.SendArchive(ctx, archive)
	})
}

// sendArchive adds the Backups, and starts a task for each member that holds anything else. It returns
// the primary's refusal.
func (p *pass) sendArchive(ctx context.Context, archive api.Archive) (refusal error) {
	settings, backups := archive.Version, p.backups.Load()
	if backups != nil {
		archive.Requests = backups.requests(p.key)
		for _, backup := range backups.completedIn(p.key, archive.Bucket) {
			archive.Completed = append(archive.Completed, backup.Status.ID)
		}
	}
	archive.Version += digest("%q %q", archive.Requests, archive.Completed)
	for _, m := range p.members[:p.cluster.Size()] {
		if m.Report == nil || !m.Report.Knows("archiving") { // AgentsCurrent tells of one that is too old.
			continue
		}
		// A controller that has yet to list the Backups must not withdraw one that is being taken.
		if m.Report.ArchiveVersion == archive.Version || backups == nil && strings.HasPrefix(m.Report.ArchiveVersion, settings) {
			continue
		}
		if err := p.startArchive(ctx, m, archive); err != nil && !kube.IsStale(err) && m.Report == p.archivist() {
			refusal = status.Problemf(reasonOrderRefused, "%s: %v", m.Name, err)
		}
	}
	return refusal
}

// archivist returns the primary's report if its word on the archive counts, or nil. What a primary says
// while it fails or hands over is about itself, and not about the bucket.
func (p *pass) archivist() *api.Report {
	primary, record := p.primary(), p.cluster.Record
	if !primary.serving() || record.Electing() {
		return nil
	}
	if r := primary.Report; r.Fault == "" && r.Order.Role == api.Primary && r.Order.Epoch == record.Epoch && r.Order.Archiving {
		return r
	}
	return nil
}

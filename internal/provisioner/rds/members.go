package rds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/rds"
)

// autoScaled members come and go by Aurora Auto Scaling's rules, whatever their tags.
func (r resource) autoScaled() bool { return strings.HasPrefix(r.name, "application-autoscaling-") }

func (db *database) hasWriter() bool {
	return slices.ContainsFunc(db.members, func(m resource) bool { return m.writer && m.status.serving() })
}

// staying returns the members that count as replicas. Those of others do, so that a hand-over adds none.
func (db *database) staying() []resource {
	return slices.DeleteFunc(slices.Clone(db.members), func(m resource) bool { return m.status == deleting || m.autoScaled() })
}

// surplus chooses the members to remove: only ours, never the writer, and the sick and the newest first.
func surplus(members []resource, us owner, replicas int) []resource {
	ours := slices.DeleteFunc(slices.Clone(members), func(m resource) bool { return m.owner != us })
	excess := max(len(ours)-replicas, 0)
	readers := slices.DeleteFunc(ours, func(m resource) bool { return m.writer })
	slices.Reverse(readers)
	slices.SortStableFunc(readers, func(a, b resource) int { return compareBools(a.status.serving(), b.status.serving()) })
	return readers[:min(excess, len(readers))]
}

// scale brings an Aurora cluster to its number of members. RDS has no queue for that, so we wait for the window.
func (p *pass) scale(ctx context.Context, db *database) (pending []string, err error) {
	members := db.staying()
	for _, m := range db.members {
		if m.status == deleting {
			pending = append(pending, m.name+": removal")
		}
	}
	missing, extra := p.spec.replicas-len(members), surplus(members, p.owner, p.spec.replicas)
	if missing <= 0 && len(extra) == 0 {
		return pending, nil
	}
	change := fmt.Sprintf("%s: replicas from %d to %d", db.name, len(members), len(members)+max(missing, 0)-len(extra))
	mayStart := p.Settings.ApplyImmediately || inWindow(db.window, p.account.now()) || missing > 0 && begun(db.name, members, p.spec.replicas)
	switch {
	case !mayStart:
		change += ", in the maintenance window " + db.window + " UTC"
	case !db.status.serving():
	case missing > 0:
		err = p.addMembers(ctx, db, missing)
	case db.hasWriter(): // or else one of them may be about to take over
		err = p.deleteMembers(ctx, extra)
	}
	return append(pending, change), unlessBusy(err)
}

// begun says that members are missing from a new cluster or an interrupted scale-out, which need no window.
func begun(cluster string, members []resource, replicas int) bool {
	return !slices.ContainsFunc(members, func(m resource) bool { return m.status != creating }) ||
		hasMember(members, memberName(cluster, replicas))
}

func hasMember(members []resource, name string) bool {
	return slices.ContainsFunc(members, func(m resource) bool { return m.name == name })
}

// addMembers takes the lowest free numbers, so that a repeated request names the same members. The highest goes
// first, and shows from then on that the work has begun.
func (p *pass) addMembers(ctx context.Context, db *database, missing int) error {
	var names []string
	for number := 1; missing > 0; number++ {
		if name := memberName(db.name, number); !hasMember(db.members, name) {
			names = append(names, name)
		}
		if len(names) < missing {
			continue
		}
		for _, name := range slices.Backward(names) {
			switch added, err := p.addMember(ctx, db, name); {
			case err != nil:
				return err
			case added:
				missing--
			}
		}
		names = nil
	}
	return nil
}

// addMember returns false if an instance outside the cluster has the name.
func (p *pass) addMember(ctx context.Context, db *database, name string) (bool, error) {
	if err := p.createMember(ctx, db, name); !alreadyExists(err) {
		return true, err
	}
	found, err := p.instances(ctx, &rds.DescribeDBInstancesInput{DBInstanceIdentifier: &name})
	return len(found) == 0 || found[0].cluster == db.name, err
}

// resizeMembers changes the class of an Aurora cluster's members: if at once, then one by one and the writer last.
func (p *pass) resizeMembers(ctx context.Context, db *database) (pending []string, err error) {
	var errs []error
	var underWay bool
	for _, m := range db.staying() {
		m.queued = size{class: m.queued.class} // the storage is the cluster's
		gap := m.gap(p.spec.size)
		switch {
		case !p.owns(m):
			if gap.class != "" {
				errs = append(errs, p.errStranger(m, "it keeps the class "+m.current.class))
			}
		case underWay && gap.class != "":
			pending = append(pending, m.describeChange(gap)...)
		default:
			changes, err := p.resize(ctx, m)
			pending, errs = append(pending, changes...), append(errs, err)
			changing := gap.class != "" || m.status == "modifying" || m.status == "rebooting"
			underWay = underWay || p.Settings.ApplyImmediately && changing
		}
	}
	return pending, errors.Join(errs...)
}

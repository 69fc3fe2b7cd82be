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
	firstMembers := missing > 0 && !slices.ContainsFunc(members, func(m resource) bool { return m.status != creating })
	switch {
	case !firstMembers && !p.Settings.ApplyImmediately && !inWindow(db.window, p.account.now()):
		change += ", in the maintenance window " + db.window + " UTC"
	case !db.status.serving():
	case missing > 0:
		err = p.addMembers(ctx, db, missing)
	case db.hasWriter(): // or else one of them may be about to take over
		err = p.deleteMembers(ctx, extra)
	}
	return append(pending, change), unlessBusy(err)
}

// addMembers takes the lowest free numbers, so that a repeated request names the same members.
func (p *pass) addMembers(ctx context.Context, db *database, missing int) error {
	for number := 1; missing > 0; number++ {
		name := memberName(db.name, number)
		if slices.ContainsFunc(db.members, func(m resource) bool { return m.name == name }) {
			continue
		}
		err := p.createMember(ctx, db, name)
		if alreadyExists(err) {
			var found []resource
			found, err = p.instances(ctx, &rds.DescribeDBInstancesInput{DBInstanceIdentifier: &name})
			if len(found) > 0 && found[0].cluster != db.name {
				continue
			}
		}
		if err != nil {
			return err
		}
		missing--
	}
	return nil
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

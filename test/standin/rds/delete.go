package rds

import (
	"net/url"
	"slices"
)

func (f *Front) delete(form url.Values) (*element, *Fault) {
	r := f.records[targetOf(form)]
	if r == nil {
		return nil, targetOf(form).notFound()
	}
	if fault := f.checkDelete(r, form); fault != nil {
		return nil, fault
	}
	// The snapshot is there from the start, as in RDS.
	if final := form.Get("FinalDBSnapshotIdentifier"); final != "" {
		take := query("CreateDBSnapshot", "DBInstanceIdentifier", r.name, "DBSnapshotIdentifier", final)
		if r.noun == cluster {
			take = query("CreateDBClusterSnapshot", "DBClusterIdentifier", r.name, "DBClusterSnapshotIdentifier", final)
		}
		if _, fault := f.forward(take); fault != nil {
			return nil, fault
		}
	}
	r.held, r.steps = "", nil
	f.begin(r, "deleting", func() { f.remove(r) })

	answer := &element{}
	answer.XMLName.Local = form.Get("Action") + "Response"
	answer.set(form.Get("Action")+"Result", "").Children = []*element{f.stored(r)}
	return f.overlay(answer, r.noun), nil
}

func (f *Front) checkDelete(r *record, form url.Values) *Fault {
	final, skip := form.Has("FinalDBSnapshotIdentifier"), form.Get("SkipFinalSnapshot") == "true"
	switch {
	case r.status() == "deleting":
		return r.invalidState("is already being deleted")
	case r.parent != nil && r.parent.multiAZ:
		return combination("The members of a Multi-AZ cluster go with the cluster.")
	case r.parent != nil && r.parent.status() == "stopped":
		return r.parent.invalidState("is stopped")
	case r.parent != nil:
		return forbid(form, "a cluster's member", "FinalDBSnapshotIdentifier")
	case final == skip:
		return combination("Give either FinalDBSnapshotIdentifier or SkipFinalSnapshot.")
	case f.stored(r).get("DeletionProtection") == "true":
		return combination("Deletion protection is on.")
	case !r.multiAZ && len(f.members(r)) > 0:
		return r.invalidState("still contains instances")
	case final && !slices.Contains([]string{"available", "storage-optimization"}, r.status()):
		return r.invalidState("is not in the available state, so no snapshot can be taken")
	}
	return nil
}

func (f *Front) remove(r *record) {
	for _, m := range f.members(r) {
		f.remove(m)
	}
	f.must(r.query("Delete", "SkipFinalSnapshot", "true"))
	delete(f.records, r.key)
	if r.noun == cluster { // moto keeps this one, and its name would refuse a successor within the minute
		for _, s := range f.must(query("DescribeDBClusterSnapshots", "DBClusterIdentifier", r.name, "SnapshotType", "automated")).all("DBClusterSnapshot") {
			f.must(query("DeleteDBClusterSnapshot", "DBClusterSnapshotIdentifier", s.get("DBClusterSnapshotIdentifier")))
		}
	}
}

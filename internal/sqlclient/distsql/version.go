package distsql

import "cmp"

// Version is a release 5.Minor.Patch. The zero value stands for the newest.
type Version struct{ Minor, Patch int }

func (v Version) before(minor, patch int) bool {
	return v != Version{} && cmp.Or(cmp.Compare(v.Minor, minor), cmp.Compare(v.Patch, patch)) < 0
}

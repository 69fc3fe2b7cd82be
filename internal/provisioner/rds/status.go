package rds

import (
	"slices"
	"strings"
)

// status is RDS's word for what an instance or a cluster is doing.
type status string

const (
	available   status = "available"
	creating    status = "creating"
	deleting    status = "deleting"
	optimizing  status = "storage-optimization"
	storageFull status = "storage-full"
)

// serving says whether it takes connections. RDS does not tell which moments of "modifying" are an outage.
func (s status) serving() bool {
	return strings.HasPrefix(string(s), "configuring-") || slices.Contains([]status{
		available, "backing-up", "modifying", "resetting-master-credentials",
		optimizing, "storage-initialization", "storage-config-upgrade",
	}, s)
}

// takesChanges says whether it is worth asking for one.
func (s status) takesChanges() bool { return s == available || s == optimizing || s == storageFull }

// trouble says why it will not serve until someone acts, or is empty.
func (s status) trouble() string {
	switch {
	case s == "stopped":
		return "it has been stopped"
	case s == storageFull:
		return "its storage is full"
	case s == "insufficient-capacity":
		return "AWS has no capacity for its class"
	case strings.HasPrefix(string(s), "inaccessible-encryption-credentials"):
		return "RDS cannot use its KMS key"
	case s == "restore-error", strings.HasSuffix(string(s), "failed"), strings.HasPrefix(string(s), "incompatible-"):
		return "RDS cannot run it, and its events in RDS say why"
	}
	return ""
}

package volume

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	corev1 "k8s.io/api/core/v1"
)

// What fsGroup adds to the mode of a volume's files and folders.
const (
	groupFile = 0o660
	groupDir  = 0o770 | fs.ModeSetgid
)

// giveToGroup does what a kubelet does for fsGroup at each pod start. It matters to PostgreSQL,
// which refuses a data directory that its group can write to.
func giveToGroup(dir string, fsGroup *int64, policy corev1.PodFSGroupChangePolicy) error {
	if fsGroup == nil {
		return nil
	}
	top, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := top.Sys().(*syscall.Stat_t); ok && policy == corev1.FSGroupChangeOnRootMismatch &&
		int64(stat.Gid) == *fsGroup && top.Mode()&groupDir == groupDir {
		return nil
	}
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			err = os.Lchown(path, -1, int(*fsGroup))
		}
		switch {
		case err != nil:
		case info.IsDir():
			err = os.Chmod(path, info.Mode()|groupDir)
		case info.Mode()&fs.ModeSymlink == 0:
			err = os.Chmod(path, info.Mode()|groupFile)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // another pod may be at work in the volume
		}
		return err
	})
}

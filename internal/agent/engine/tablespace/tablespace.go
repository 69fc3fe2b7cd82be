// Package tablespace keeps tablespaces with the data directory that links to them. A volume can hold several
// data directories, which are renamed and removed, so each has its tablespaces at locations of its own.
package tablespace

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/dbwright/dbwright/internal/agent/durable"
)

const (
	// Links is the folder of a data directory that has an entry for each tablespace, named by its OID. That is a
	// link, or for a tablespace that is in place a folder.
	Links = "pg_tblspc"
	// Relative is the folder of a data directory in which openGauss keeps those with a RELATIVE LOCATION.
	Relative = "pg_location"

	// home lies beside the data directories, and holds the locations that this package gives out.
	home = "dbwright_tablespaces"
	// movingPrefix and an OID name a link to where that tablespace is being moved.
	movingPrefix = "dbwright_moving_"
)

// contentName matches the one folder that a server makes at a location. All else there is someone else's.
var contentName = regexp.MustCompile(`^PG_[\d.]+_\d{9}`)

// NewLocation returns a path that no tablespace has had, for one of the data in dir.
func NewLocation(dir, oid string) string {
	return filepath.Join(filepath.Dir(dir), home, oid+"-"+strings.ToLower(rand.Text()[:8]))
}

// Add gives the data in dir an empty tablespace, unless it has one with that OID.
func Add(dir, oid string) error {
	entry := filepath.Join(dir, Links, oid)
	if _, err := os.Lstat(entry); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	location := NewLocation(dir, oid)
	return errors.Join(os.MkdirAll(location, 0o700), os.Symlink(location, entry))
}

// Gather moves the linked tablespaces of a stopped server to new locations. Then they survive a rename of dir,
// no other data can come to share them, and Sweep removes them once dir has gone.
func Gather(dir string) error { return gather(dir, fs.ModeSymlink) }

// GatherAll also turns those that are in place into linked ones.
func GatherAll(dir string) error { return gather(dir, fs.ModeSymlink|fs.ModeDir) }

func gather(dir string, kinds fs.FileMode) error {
	if err := finishMoves(dir); err != nil {
		return err
	}
	entries, err := readDir(filepath.Join(dir, Links))
	for _, entry := range entries {
		if _, relative := relativePart(dir, entry.Name()); relative || entry.Type()&kinds == 0 {
			continue
		}
		location := NewLocation(dir, entry.Name())
		err := errors.Join(os.MkdirAll(location, 0o700), durable.SyncDirs(filepath.Dir(dir), filepath.Dir(location)))
		if err != nil {
			return err
		}
		if err := errors.Join(os.Symlink(location, filepath.Join(dir, movingPrefix+entry.Name())), durable.SyncDirs(dir)); err != nil {
			return err
		}
	}
	return cmp.Or(err, finishMoves(dir))
}

// Enclose puts the gathered tablespaces of a stopped server in place, so that a copy of dir is whole. If it is
// cut short, their files are in dir all the same.
func Enclose(dir string) error {
	entries, err := readDir(filepath.Join(dir, Links))
	for _, entry := range entries {
		link := filepath.Join(dir, Links, entry.Name())
		location, _ := os.Readlink(link)
		if filepath.Base(filepath.Dir(location)) != home {
			continue
		}
		within := link + ".enclosed"
		if err := durable.Rename(location, within); err != nil {
			return err
		}
		if err := cmp.Or(os.Remove(link), durable.Rename(within, link)); err != nil {
			return err
		}
	}
	return err
}

func finishMoves(dir string) error {
	entries, err := readDir(dir)
	for _, entry := range entries {
		if oid, moving := strings.CutPrefix(entry.Name(), movingPrefix); moving {
			if err := finishMove(filepath.Join(dir, Links, oid), filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return err
}

// finishMove may be cut short at any point, and repeated.
func finishMove(entry, next string) error {
	names, err := contents(entry)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(entry, name), filepath.Join(next, name)); errors.Is(err, syscall.EXDEV) {
			return os.Remove(next) // It is not on the volume, and stays where it is.
		} else if err != nil {
			return err
		}
	}
	if err := durable.SyncDirs(next); err != nil {
		return err
	}
	if info, err := os.Lstat(entry); err == nil && info.IsDir() {
		if err := os.RemoveAll(entry); err != nil {
			return err
		}
	}
	if err := durable.Rename(next, entry); err != nil {
		return err
	}
	return durable.SyncDirs(filepath.Dir(next))
}

// Prepare readies the data in dir for a server or a tool, after a rename or a crash.
func Prepare(dir string) error {
	if err := finishMoves(dir); err != nil {
		return err
	}
	entries, err := readDir(filepath.Join(dir, Links))
	for _, entry := range entries {
		if part, relative := relativePart(dir, entry.Name()); relative {
			err = errors.Join(err, LinkRelative(dir, entry.Name(), part))
		}
	}
	return cmp.Or(err, Sweep(filepath.Dir(dir)))
}

// LinkRelative makes a tablespace's entry a link to a path within dir. The server wants it absolute all the same.
func LinkRelative(dir, oid, part string) error {
	entry, location := filepath.Join(dir, Links, oid), filepath.Join(dir, part)
	if target, _ := os.Readlink(entry); target == location {
		return nil
	}
	next := filepath.Join(dir, "dbwright_link")
	if err := errors.Join(os.RemoveAll(next), os.MkdirAll(location, 0o700), os.Symlink(location, next)); err != nil {
		return err
	}
	return durable.Rename(next, entry)
}

// relativePart returns the path within dir of a tablespace that has a RELATIVE LOCATION, whatever dir was called then.
func relativePart(dir, oid string) (string, bool) {
	target, _ := os.Readlink(filepath.Join(dir, Links, oid)) // One that is in place has none.
	parent, rest, found := strings.Cut(target, "/"+Relative+"/")
	return filepath.Join(Relative, rest), found && filepath.Dir(parent) == filepath.Dir(dir)
}

// Sync makes the files of the data in dir durable, with those of its tablespaces.
func Sync(dir string) error {
	entries, err := readDir(filepath.Join(dir, Links))
	for _, entry := range entries {
		location := filepath.Join(dir, Links, entry.Name())
		names, unread := contents(location)
		err = errors.Join(err, unread)
		for _, name := range names {
			err = errors.Join(err, durable.SyncTree(filepath.Join(location, name)), durable.SyncDirs(location))
		}
	}
	return errors.Join(err, durable.SyncTree(dir))
}

// contents returns the names of what a server keeps at a location.
func contents(location string) (names []string, _ error) {
	entries, err := readDir(location)
	for _, entry := range entries {
		if entry.IsDir() && contentName.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// readDir takes a folder that is missing for an empty one.
func readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return entries, err
}

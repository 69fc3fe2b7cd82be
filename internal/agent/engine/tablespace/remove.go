package tablespace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// linksDepth is how deep in a volume the Links of a data directory may lie, as it does in preserved data.
const linksDepth = 3

var locationName = regexp.MustCompile(`^\d+-[a-z2-7]{8}$`)

// Sweep removes the locations that were given out on a volume, and to which none of its data directories links.
func Sweep(volume string) error {
	locations, err := readDir(filepath.Join(volume, home))
	if len(locations) == 0 {
		return err
	}
	used := map[string]bool{}
	if err := linked(volume, linksDepth, used); err != nil {
		return err
	}
	for _, location := range locations {
		if name := location.Name(); locationName.MatchString(name) && !used[name] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(volume, home, name)))
		}
	}
	return err
}

// linked adds the last element of each link's target, down to that depth. It does not enter the folders of databases.
func linked(dir string, depth int, names map[string]bool) error {
	entries, err := readDir(dir)
	for _, entry := range entries {
		switch path, name := filepath.Join(dir, entry.Name()), entry.Name(); {
		case entry.Type() == fs.ModeSymlink:
			target, unread := os.Readlink(path)
			names[filepath.Base(target)], err = true, errors.Join(err, unread)
		case entry.IsDir() && depth > 0 && name != home && name != "base" && name != "lost+found": // Only root may read the last.
			err = errors.Join(err, linked(path, depth-1, names))
		}
	}
	return err
}

// Discard removes a data directory with its tablespaces, wherever they are. Any other on the volume must have been gathered.
func Discard(dir string) error {
	entries, err := readDir(filepath.Join(dir, Links))
	for _, entry := range entries {
		err = errors.Join(err, Clear(filepath.Join(dir, Links, entry.Name())))
	}
	return errors.Join(err, os.RemoveAll(dir), Sweep(filepath.Dir(dir)))
}

// Clear removes what a server has left at a location.
func Clear(location string) error {
	names, err := contents(location)
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(location, name)))
	}
	return err
}

// RemoveCopies removes the files of tablespaces that a tool has taken for ordinary ones, since they lay inside its
// source's data directory. The data in dir must have been gathered.
func RemoveCopies(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(path, dir+"/"); {
		case err != nil || !entry.IsDir():
			return err
		case name == Links || name == "base":
			return fs.SkipDir
		case contentName.MatchString(entry.Name()):
			if err := os.RemoveAll(path); err != nil {
				return err
			}
			return fs.SkipDir
		}
		return nil
	})
}

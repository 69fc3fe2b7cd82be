package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a data directory, under their real names.
const (
	ConfigFile      = "postgresql.conf"
	AccessFile      = "pg_hba.conf"
	ControlFile     = "global/pg_control"
	LogDir          = "pg_xlog"
	SlotDir         = "pg_replslot"
	PIDFile         = "postmaster.pid"
	BuildStarted    = "build_completed.start"
	DoubleWriteFile = "global/pg_dw_single"
)

// Control is the content of ControlFile. Only the place of its first field is real, and that a checksum follows the last.
type Control struct {
	SystemID   uint64
	Checkpoint LSN
	// ShutDown is true after the clean stop of a server that took writes.
	ShutDown bool
	Limits   Limits
}

// Limits are the primary's settings that a standby must match.
type Limits struct{ Prepared, Locks int32 }

// ReadControl reads ControlFile.
func ReadControl(dir string) (control Control, _ error) {
	data, err := os.ReadFile(filepath.Join(dir, ControlFile))
	if err == nil {
		_, err = binary.Decode(data, binary.NativeEndian, &control)
	}
	return control, err
}

// Write replaces ControlFile.
func (c Control) Write(dir string) error {
	data, _ := binary.Append(nil, binary.NativeEndian, c) // Each field has a fixed size.
	data = append(data, make([]byte, -len(data)&3)...)
	return Replace(filepath.Join(dir, ControlFile), binary.NativeEndian.AppendUint32(data, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))))
}

// Replace writes a file in one step.
func Replace(path string, content []byte) error {
	if err := os.WriteFile(path+".tmp", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// Exists reports whether a directory holds a file.
func Exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// Tree is what a directory holds, by path. A directory's path ends in a slash, and a file of the log lacks its last zeros.
type Tree map[string][]byte

// ReadTree reads all but the files that are skipped.
func ReadTree(dir string, skip func(path string) bool) (Tree, error) {
	tree, root := Tree{}, os.DirFS(dir)
	return tree, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == "." || skip(path):
		case entry.IsDir():
			tree[path+"/"] = nil
		case entry.Type().IsRegular():
			if tree[path], err = fs.ReadFile(root, path); filepath.Dir(path) == LogDir {
				tree[path] = bytes.Clone(bytes.TrimRight(tree[path], "\x00"))
			}
		}
		return err
	})
}

// Write is the reverse of ReadTree.
func (t Tree) Write(dir string) (err error) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if path := filepath.Join(dir, name); strings.HasSuffix(name, "/") {
			err = os.MkdirAll(path, 0o700)
		} else if err = os.WriteFile(path, t[name], 0o600); err == nil && filepath.Dir(name) == LogDir {
			err = os.Truncate(path, SegmentSize)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package download

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Archive is File for a .tar.gz. It puts the files of the archive's one top folder into dir.
func Archive(ctx context.Context, address, checksum, dir string) error {
	archive := filepath.Join(dir, ".archive")
	if err := File(ctx, address, checksum, archive); err != nil {
		return err
	}
	defer os.Remove(archive)
	if err := unpack(archive, dir); err != nil {
		return fmt.Errorf("unpacking %s: %w", address, err)
	}
	return nil
}

func unpack(archive, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	entries, room := tar.NewReader(unzipped), int64(maxBytes)
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if entry.Typeflag != tar.TypeReg {
			continue
		}
		_, name, inFolder := strings.Cut(strings.TrimPrefix(entry.Name, "./"), "/")
		if !inFolder {
			return fmt.Errorf("%s lies outside the top folder", entry.Name)
		}
		if room -= entry.Size; room < 0 {
			return fmt.Errorf("it holds more than %d bytes", maxBytes)
		}
		if err := extract(root, name, entries); err != nil {
			return err
		}
	}
}

func extract(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// Package sandbox stands in for the container runtime: images, pod networks and containers.
// It knows nothing of Kubernetes.
package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// An Image is a folder with a root file system in rootfs and these settings in config.json.
type Image struct {
	Env        []string `json:"env"`
	Entrypoint []string `json:"entrypoint"`
	Cmd        []string `json:"cmd"`
	WorkingDir string   `json:"workingDir"`
	UID        int      `json:"uid"`
	GID        int      `json:"gid"`

	// Dir has no symbolic link in it, so it stays the same when the image's name is moved.
	Dir string `json:"-"`
}

// FindImage looks for reference in the folder store.
func FindImage(store, reference string) (Image, error) {
	name := shortName(reference)
	dir, err := filepath.EvalSymlinks(filepath.Join(store, name))
	if err != nil || !filepath.IsLocal(name) {
		return Image{}, fmt.Errorf("failed to pull image %q: not found in %s", reference, store)
	}
	image := Image{Dir: dir}
	config, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err == nil {
		err = json.Unmarshal(config, &image)
	}
	if err != nil {
		return Image{}, fmt.Errorf("failed to pull image %q: %w", reference, err)
	}
	return image, nil
}

func shortName(reference string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(reference, "docker.io/"), "library/")
	if !strings.Contains(filepath.Base(name), ":") {
		name += ":latest"
	}
	return name
}

// GroupOf gives a user's group. As in a real runtime, it is 0 for a user that the image lacks.
func (i Image) GroupOf(uid int) int {
	gid, _ := i.account(uid)
	return gid
}

// HomeOf gives a user's home, which is / for a user that the image lacks.
func (i Image) HomeOf(uid int) string {
	_, home := i.account(uid)
	return home
}

func (i Image) account(uid int) (gid int, home string) {
	passwd, _ := os.ReadFile(filepath.Join(i.Dir, "rootfs/etc/passwd"))
	for line := range strings.Lines(string(passwd)) {
		if fields := strings.Split(line, ":"); len(fields) == 7 && fields[2] == strconv.Itoa(uid) {
			gid, _ = strconv.Atoi(fields[3])
			return gid, fields[5]
		}
	}
	return 0, "/"
}

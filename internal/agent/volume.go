package agent

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/durable"
)

// volumeFormat is the version of the layout below. docs/architecture.md describes it.
const volumeFormat = 1

const (
	stateFile = "state.json"
	// stagingDir holds an initialisation or a clone until it is whole, and data that is being erased.
	stagingDir = "staging"
	// supersededDir holds a stranded standby's data until its new copy streams.
	supersededDir = "superseded"
)

type storedState struct {
	Format     int            `json:"format"`
	Volume     string         `json:"volume"`
	Assignment api.Assignment `json:"assignment,omitzero"`
}

// volume is a member's claim, locked for as long as it is open.
type volume struct {
	root *os.File
	id   string
}

// openVolume returns the volume and the assignment stored on it. A new volume is given an identity.
func openVolume(dir string) (*volume, api.Assignment, error) {
	root, err := os.Open(dir)
	if err != nil {
		return nil, api.Assignment{}, err
	}
	v := &volume{root: root}
	assignment, err := v.load()
	if err != nil {
		root.Close()
	}
	return v, assignment, err
}

func (v *volume) load() (api.Assignment, error) {
	// A force-deleted pod may still be running on this node when its successor starts.
	if err := syscall.Flock(int(v.root.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return api.Assignment{}, errors.New("another agent is still using this volume")
	}
	data, err := os.ReadFile(v.path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		v.id = rand.Text()
		return api.Assignment{}, v.store(api.Assignment{})
	}
	if err != nil {
		return api.Assignment{}, err
	}
	var state storedState
	if err := json.Unmarshal(data, &state); err != nil {
		return api.Assignment{}, fmt.Errorf("reading %s: %w", v.path(stateFile), err)
	}
	if state.Format != volumeFormat {
		return api.Assignment{}, fmt.Errorf("the volume has format %d, and this agent reads only format %d", state.Format, volumeFormat)
	}
	v.id = state.Volume
	return state.Assignment, nil
}

func (v *volume) path(name string) string { return filepath.Join(v.root.Name(), name) }

func (v *volume) store(assignment api.Assignment) error {
	data, err := json.MarshalIndent(storedState{Format: volumeFormat, Volume: v.id, Assignment: assignment}, "", "  ")
	if err != nil {
		return err
	}
	return durable.WriteFile(v.path(stateFile), data)
}

// has errs towards true: what cannot be examined must not be taken for absent.
func (v *volume) has(name string) bool {
	_, err := os.Lstat(v.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// fill has write make a data directory, and puts it in place only if it succeeds.
func (v *volume) fill(write func(dir string) error) error {
	staging := v.path(stagingDir)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := write(staging); err != nil {
		return err
	}
	return durable.Rename(staging, v.path(api.DataDir))
}

// setAside renames the data directory, so that an interruption leaves either all of it or none.
func (v *volume) setAside(name string) error {
	if err := os.RemoveAll(v.path(name)); err != nil {
		return err
	}
	return durable.Rename(v.path(api.DataDir), v.path(name))
}

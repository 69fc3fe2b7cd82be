package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

var slotName = regexp.MustCompile(`^[a-z0-9_?.-]{1,63}$`)

// createSlot follows ReplicationSlotCreate in slot.cpp, where a physical slot that exists is no error.
func (c *session) createSlot(name string, position store.LSN) error {
	switch _, exists := c.slots[name]; {
	case !slotName.MatchString(name) || name == "." || name == "..":
		return refuse(badName, fmt.Sprintf("replication slot name %q contains invalid character", name))
	case exists:
		c.warning(fmt.Sprintf("replication slot %q already exists", name))
		return nil
	case len(c.slots) >= c.config.Int("max_replication_slots"):
		return refuse(limitReached, "all replication slots are in use")
	}
	c.slots[name] = position
	c.saveSlots()
	return nil
}

func (s *server) dropSlot(name string) error {
	if _, exists := s.slots[name]; !exists {
		return refuse(noObject, fmt.Sprintf("replication slot %q does not exist", name))
	}
	if err := s.checkIdle(name); err != nil {
		return err
	}
	delete(s.slots, name)
	s.must(os.RemoveAll(filepath.Join(s.dir, store.SlotDir, name)))
	return nil
}

func (s *server) checkIdle(slot string) error {
	if slices.ContainsFunc(s.senders, func(w *sender) bool { return w.slot == slot }) {
		return refuse(inUse, fmt.Sprintf("replication slot %q is already active", slot))
	}
	return nil
}

func (s *server) saveSlots() {
	for name, position := range s.slots {
		dir := filepath.Join(s.dir, store.SlotDir, name)
		s.must(os.MkdirAll(dir, 0o700))
		s.must(store.Replace(filepath.Join(dir, "state"), []byte(position.String())))
	}
}

func (s *server) loadSlots() error {
	s.slots = map[string]store.LSN{}
	dirs, err := os.ReadDir(s.path(store.SlotDir))
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		if state, err := os.ReadFile(filepath.Join(s.dir, store.SlotDir, dir.Name(), "state")); err == nil {
			s.slots[dir.Name()], _ = parseLSN(string(state))
		}
	}
	if len(s.slots) > s.config.Int("max_replication_slots") {
		return errors.New("too many replication slots active before shutdown")
	}
	return nil
}

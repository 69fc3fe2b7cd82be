package postmaster

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func TestDamagedControlFileIsNotTakenForAnotherClusters(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "global"), 0o700); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		control := make([]byte, 4*rapid.IntRange(60, 90).Draw(t, "words"))
		binary.NativeEndian.PutUint64(control, 7)
		control = binary.NativeEndian.AppendUint32(control, crc32.Checksum(control, Castagnoli))
		read := func() (string, error) {
			if err := os.WriteFile(filepath.Join(dir, "global", "pg_control"), append(control, make([]byte, 512)...), 0o600); err != nil {
				t.Fatal(err)
			}
			return SystemID(dir)
		}
		if id, err := read(); id != "7" || err != nil {
			t.Fatalf("a sound file gives %q, %v", id, err)
		}
		control[rapid.IntRange(0, len(control)-1).Draw(t, "offset")] ^= rapid.ByteMin(1).Draw(t, "bits")
		if id, err := read(); err == nil {
			t.Fatalf("a damaged file gives %q", id)
		}
	})
}

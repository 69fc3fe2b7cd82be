package postgres

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/internal/agent/engine/conf"
)

func TestOnlyGarbageIsDroppedFromTheOverrides(t *testing.T) {
	path := filepath.Join(t.TempDir(), overridesFile)
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[ -~é]*`).Draw(t, "value")
		sound := "# A comment\n\n" + conf.Format(conf.Setting{"my.note", value}) + "work_mem=4MB # by hand\r\n"
		garbage := rapid.SampledFrom([]string{strings.Repeat("\x00", 88), "work_mem = '4M", "= 7", "jit = 'on'\x00\x00"}).Draw(t, "garbage")
		if err := os.WriteFile(path, []byte(garbage+"\n"+sound), 0o600); err != nil {
			t.Fatal(err)
		}
		err := dropOverrides(filepath.Dir(path), nil)
		if got, _ := os.ReadFile(path); err != nil || string(got) != sound {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

package conf

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestQuotedValueStaysOneValue(t *testing.T) {
	// This is the server's own rule for a string in a configuration file.
	line := regexp.MustCompile(`\Aname = '((?:[^'\\\n]|\\.|'')*)'\n\z`)
	unescape := strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\n`, "\n", `\r`, "\r")
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.SampledFrom([]rune("'\\\n\r#= nré"))).Draw(t, "value")
		text := Format(Setting{"name", value})
		if match := line.FindStringSubmatch(text); match == nil || unescape.Replace(match[1]) != value {
			t.Fatalf("%q was written as %q", value, text)
		}
	})
}

func TestKeyIsPrivateAgainAfterTheKubeletOpenedIt(t *testing.T) {
	key := File{filepath.Join(t.TempDir(), "server.key"), "key"}
	if err := errors.Join(Write(key), os.Chmod(key.Path, 0o660), Write(key)); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(key.Path); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestMergeKeepsTheLastLineOfEachSetting(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) Setting {
		return Setting{rapid.SampledFrom([]string{"a", "A", "ab", "a.b"}).Draw(t, "name"), rapid.StringMatching(`[a#\n=]{0,3}`).Draw(t, "value")}
	})
	rapid.Check(t, func(t *rapid.T) {
		first, second := rapid.SliceOf(line).Draw(t, "first"), rapid.SliceOf(line).Draw(t, "second")
		last := map[string]string{}
		for _, s := range slices.Concat(first, second) {
			last[strings.ToLower(s.Name())] = Format(s)
		}
		merged := Merge(strings.TrimSuffix(Format(first...), "\n"), "# a = 1\r\n\r\n "+Format(second...))
		if got, want := slices.Sorted(strings.Lines(merged)), slices.Sorted(maps.Values(last)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

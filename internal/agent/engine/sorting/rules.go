// Package sorting keeps data from an image that sorts text otherwise than the one that built its indexes. A server
// at most warns of that, and for C.UTF-8 does not notice it.
package sorting

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dbwright/dbwright/internal/agent/durable"
	"github.com/dbwright/dbwright/internal/agent/proc"
)

// File is in the data directory, so that clones and backups carry it. It holds the Rules that the indexes follow.
const File = "dbwright_sorting.json"

// Rules are all that decides how an image sorts text. A field is empty if the image lacks what it tells of.
type Rules struct {
	// Glibc is the version of the C library, which the server too takes for that of its locales.
	Glibc string `json:"glibc"`
	// ICU is the major version of that library.
	ICU string `json:"icu"`
	// UTF8 is the Order of the locale C.UTF-8, which has no version.
	UTF8 string `json:"cUTF8"`
}

// Probe returns texts in the order of their code points. They span Unicode, as locales differ mostly in the
// characters that they do not know.
func Probe() []string {
	texts := []string{"A", "B", "a", "b", "_a", "a b", "ab", "a-c", "1", "é", "É", "ß", "я", "中", "😀"}
	for r := rune(0xA1); r <= unicode.MaxRune; r += 97 + r>>10 {
		if utf8.ValidRune(r) {
			texts = append(texts, string(r))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Order names the order into which the Probe has been sorted.
func Order(sorted []string) string {
	if slices.IsSorted(sorted) {
		return "code point order"
	}
	return fmt.Sprintf("the order %.4x", sha256.Sum256([]byte(strings.Join(sorted, "\n"))))
}

// OfImage returns a function that tells the rules of the server with that program. It asks until it has an answer.
func OfImage(program string) func() (Rules, error) {
	var mu sync.Mutex
	var known *Rules
	return func() (Rules, error) {
		mu.Lock()
		defer mu.Unlock()
		if known == nil {
			glibc, errGlibc := ask("", "getconf", "GNU_LIBC_VERSION")
			// Like the server, it leaves texts that the locale takes for equal in the order of their bytes.
			sorted, errSort := ask(strings.Join(Probe(), "\n")+"\n", "sort", "-s")
			if err := errors.Join(errGlibc, errSort); err != nil {
				return Rules{}, fmt.Errorf("finding out how the image sorts text: %w", err)
			}
			known = &Rules{Glibc: strings.TrimPrefix(glibc, "glibc "), ICU: linkedICU(program)}
			if sorted != "" {
				known.UTF8 = Order(strings.Split(sorted, "\n"))
			}
		}
		return *known, nil
	}
}

// ask returns a tool's output, which is empty if the image lacks the tool or the tool an answer.
func ask(input, tool string, args ...string) (string, error) {
	var output bytes.Buffer
	cmd := exec.Command(tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Env = strings.NewReader(input), &output, append(os.Environ(), "LC_ALL=C.UTF-8")
	err := proc.RunCommand(context.Background(), func(string) {}, cmd)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.Exited() || errors.Is(err, exec.ErrNotFound) {
		return "", nil
	}
	return strings.TrimSuffix(output.String(), "\n"), err
}

func linkedICU(program string) string {
	path, _ := exec.LookPath(program) // What is not found does not open.
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	libraries, _ := file.ImportedLibraries() // A static program has none.
	for _, library := range libraries {
		if version, found := strings.CutPrefix(library, "libicui18n.so."); found {
			return version
		}
	}
	return ""
}

// recorded returns the rules of the data in dir, or nil if it tells none.
func recorded(dir string) (rules *Rules, _ error) {
	text, err := os.ReadFile(filepath.Join(dir, File))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &rules); err != nil {
		return nil, fmt.Errorf("reading %s: %w", File, err)
	}
	return rules, nil
}

func (r Rules) record(dir string) error {
	text, _ := json.Marshal(r) // Text always encodes.
	return durable.WriteFile(filepath.Join(dir, File), append(text, '\n'))
}

// difference tells how an image sorts a collation otherwise than the data, or returns "".
func difference(data, image Rules, u use) string {
	library := func(name, version string) string {
		if version == "" {
			return "no " + name
		}
		return name + " " + version
	}
	var was, is string
	switch locale := strings.ToLower(strings.ReplaceAll(u.Locale, "-", "")); {
	case u.Provider == "i" && data.ICU == unknownICU: // A system's libraries change together.
		was, is = "the ICU of glibc "+data.Glibc, "the ICU of glibc "+image.Glibc
	case u.Provider == "i":
		was, is = library("ICU", data.ICU), library("ICU", image.ICU)
	case u.Provider != "c" || locale == "c" || locale == "posix":
	case locale == "c.utf8":
		was, is = data.UTF8, image.UTF8
	default:
		was, is = library("glibc", data.Glibc), library("glibc", image.Glibc)
	}
	if was == is {
		return ""
	}
	return fmt.Sprintf("the data has %s, and the image %s", was, is)
}

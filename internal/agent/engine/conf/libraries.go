package conf

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Preloaded is the setting that lists the libraries which a server loads at its start.
const Preloaded = "shared_preload_libraries"

// Sample is the configuration that an image would give to new data.
type Sample string

// ReadSample reads it, if the image has one.
func ReadSample(path string) (Sample, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Sample(text), err
}

var valueOnLine = regexp.MustCompile(`^[\w.]+\s*=?\s*(?:'((?:[^']|'')*)'|([^\s#']+))`)

// Libraries returns the setting that preloads the image's libraries and those in the user's list, or none if the user's
// has them all. The order of that list is kept, as some libraries demand to be first.
func (s Sample) Libraries(users string) []Setting {
	var list []string
	for line := range strings.Lines(Merge(string(s))) {
		if match := valueOnLine.FindStringSubmatch(line); match != nil && NameIn(line) == Preloaded {
			list = libraries(strings.ReplaceAll(match[1], "''", "'") + match[2])
		}
	}
	given := libraries(users)
	list = slices.DeleteFunc(list, func(own string) bool {
		return slices.ContainsFunc(given, func(other string) bool { return libraryName(other) == libraryName(own) })
	})
	if len(list) == 0 {
		return nil
	}
	return []Setting{{Preloaded, strings.Join(append(list, given...), ",")}}
}

// OfLibraries returns the lines that set what libraries define.
func (s Sample) OfLibraries() string {
	var kept strings.Builder
	for line := range strings.Lines(Merge(string(s))) {
		if strings.Contains(NameIn(line), ".") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func libraries(list string) []string {
	return slices.DeleteFunc(strings.Split(list, ","), func(item string) bool { return strings.TrimSpace(item) == "" })
}

func libraryName(item string) string {
	return strings.TrimSuffix(path.Base(strings.Trim(item, "\" \t")), ".so")
}

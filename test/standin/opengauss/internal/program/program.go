// Package program holds what the stand-in's programs share: their installation, options and exits.
package program

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Exit ends a program with a status other than 1, or without a word.
type Exit struct {
	Code    int
	Message string
}

func (e Exit) Error() string { return e.Message }

// NotModelled refuses something that the real programs may well accept.
func NotModelled(what string) error { return errors.New("the stand-in does not model " + what) }

// Home is the installation that a program runs from.
type Home struct {
	Dir, Release string
	user         string
}

// FindHome reads the installation. As the real programs do, it needs the library path.
func FindHome(name string) (Home, error) {
	executable, err := os.Executable()
	if err != nil {
		return Home{}, err
	}
	dir := filepath.Dir(filepath.Dir(executable))
	user, _ := os.ReadFile(filepath.Join(dir, "user")) // It is optional.
	home := Home{Dir: dir, Release: cmp.Or(os.Getenv("STAND_IN_RELEASE"), "6.0.0"), user: strings.TrimSpace(string(user))}
	if home.Major() != "5" && home.Major() != "6" {
		return Home{}, NotModelled("release " + home.Release)
	}
	isLib := func(path string) bool {
		parent, _ := filepath.EvalSymlinks(filepath.Dir(filepath.Clean(path)))
		return parent == dir && filepath.Base(path) == "lib"
	}
	if !slices.ContainsFunc(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), isLib) {
		return Home{}, Exit{127, name + ": error while loading shared libraries: " + dir + "/lib is not in LD_LIBRARY_PATH"}
	}
	return home, nil
}

// Major returns "5" or "6".
func (h Home) Major() string {
	major, _, _ := strings.Cut(h.Release, ".")
	return major
}

// Build names the release as --version and version() do.
func (h Home) Build() string {
	return "(openGauss " + h.Release + " build 00000000) compiled at 2024-01-01 00:00:00 commit 0 last mr  "
}

// User returns the passwd name of an account, or "".
func (h Home) User(uid int) string {
	if h.user != "" && uid == os.Geteuid() {
		return h.user
	}
	if account, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return account.Username
	}
	return ""
}

// CheckInput refuses an argument or a path that holds one of the shell's characters.
func CheckInput(text string) error {
	if i := strings.IndexAny(text, "|;&$<>`\\'\"{}()[]~*?!\n"); i >= 0 {
		return errors.New(`invalid token "` + text[i:i+1] + `" in input_value: ` + text)
	}
	return nil
}

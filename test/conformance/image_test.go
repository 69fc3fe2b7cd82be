//go:build e2e

package conformance

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// customiseImage gives PostgreSQL's image a sample like TimescaleDB's, which preloads a library. It also asks for huge
// pages, of which the pod has none. So any server that does not turn them off fails, as one does on a node with pages that
// it may not touch.
const customiseImage = `set -e
real=$(command -v initdb)
share=$(dirname "$(initdb --show -D . 2>&1 | sed -n 's/^POSTGRESQL_CONF_SAMPLE=//p')")
mkdir "$0/share" "$0/bin"
ln -s "$share"/* "$0/share"
rm "$0/share/postgresql.conf.sample"
cat "$share/postgresql.conf.sample" - >"$0/share/postgresql.conf.sample" <<END
shared_preload_libraries = 'auto_explain' # (change requires restart)
auto_explain.log_format = json
huge_pages = on
END
printf '#!/bin/sh\nexec %s -L %s "$@"\n' "$real" "$0/share" >"$0/bin/initdb"
chmod +x "$0/bin/initdb"`

func TestMain(m *testing.M) {
	if flag.Parse(); *engineName == "PostgreSQL" {
		dir, err := os.MkdirTemp("", "image")
		if out, failure := exec.Command("sh", "-c", customiseImage, dir).CombinedOutput(); err != nil || failure != nil {
			panic(fmt.Sprint(err, failure, string(out)))
		}
		os.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	}
	m.Run()
}

func byEngine[T any](postgres, openGauss T) T {
	if *engineName == "PostgreSQL" {
		return postgres
	}
	return openGauss
}

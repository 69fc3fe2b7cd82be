package download

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func serve(t *testing.T, files map[string]string) string {
	served := fstest.MapFS{}
	for name, content := range files {
		served[name] = &fstest.MapFile{Data: []byte(content)}
	}
	server := httptest.NewServer(http.FileServerFS(served))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestFile(t *testing.T) {
	base := serve(t, map[string]string{
		"a.jar":        "jar",
		"a.jar.sha1":   fmt.Sprintf("%x\r\n", sha1.Sum([]byte("jar"))),
		"a.jar.sha512": fmt.Sprintf("%X  a.jar", sha512.Sum512([]byte("jar"))),
		"a.jar.wrong":  sum("another"),
		"a.jar.html":   "<html>Please log in",
		"a.jar.long":   strings.Repeat("a", maxChecksumBytes+1),
		"b.jar.sha1":   sum("jar"),
	})
	for _, tc := range []struct{ name, suffix, want string }{
		{"a.jar", ".sha1", ""},
		{"a.jar?token=1", ".sha512", ""},
		{"a.jar", ".wrong", "has the checksum " + sum("jar")},
		{"a.jar", ".html", "does not begin with a checksum"},
		{"a.jar", ".long", "has more than"},
		{"a.jar", ".absent", "no sha256 was given"},
		{"b.jar", ".sha1", "404 Not Found"},
	} {
		dir := t.TempDir()
		checksum, err := PublishedChecksum(t.Context(), base+tc.name, tc.suffix)
		if err == nil {
			err = File(t.Context(), base+tc.name, checksum, filepath.Join(dir, "file"))
		}
		content, _ := os.ReadFile(filepath.Join(dir, "file"))
		left, _ := os.ReadDir(dir)
		if tc.want == "" && (err != nil || string(content) != "jar") || tc.want != "" && (!strings.Contains(fmt.Sprint(err), tc.want) || len(left) > 0) {
			t.Errorf("%+v gave %v and left %v", tc, err, left)
		}
	}
}

func TestArchive(t *testing.T) {
	for _, tc := range []struct {
		entry tar.Header
		want  string
	}{
		{tar.Header{Name: "agent/plugins/a.jar"}, ""},
		{tar.Header{Name: "./agent-bin/plugins/a.jar"}, ""},
		{tar.Header{Name: "a.jar"}, "outside the top folder"},
		{tar.Header{Name: "agent/../a.jar"}, "escapes"},
		{tar.Header{Name: "agent/a.jar", Size: maxBytes + 1}, "holds more than"},
	} {
		var archive bytes.Buffer
		zipper := gzip.NewWriter(&archive)
		_ = tar.NewWriter(zipper).WriteHeader(&tc.entry) // A reader takes an archive with no end marker.
		zipper.Close()
		dir := t.TempDir()
		err := Archive(t.Context(), serve(t, map[string]string{"a": archive.String()})+"a", sum(archive.String()), dir)
		if _, missing := os.Stat(filepath.Join(dir, "plugins", "a.jar")); tc.want == "" && (err != nil || missing != nil) || !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%s gave %v, want %q", tc.entry.Name, err, tc.want)
		}
	}
}

package opengauss

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

// entry returns a file as the server sends it.
func entry(name string, kind byte, content []byte) []byte {
	header := make([]byte, 2560)
	copy(header, name)
	copy(header[1024:], "0100600 ")
	copy(header[1048:], fmt.Sprintf("%011o", len(content)))
	header[1080] = kind
	return slices.Concat(header, content, make([]byte, (512-len(content)%512)%512))
}

// unpack returns the files of a tar archive, each of whose directories must come once, before what it holds.
func unpack(t *rapid.T, archive io.Reader) map[string]string {
	files, dirs := map[string]string{}, map[string]bool{".": true}
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		if err != nil {
			t.Fatal(err)
		}
		name := path.Clean(header.Name)
		if dirs[name] || !dirs[path.Dir(name)] {
			t.Fatalf("%s is out of place", name)
		}
		if dirs[name] = header.Typeflag == tar.TypeDir; !dirs[name] {
			content, _ := io.ReadAll(reader)
			files[name] = string(content)
		}
	}
}

func add(out *postmaster.Repacker, in io.Reader) error { return out.Add(".", openArchive(in)) }

func TestRepackingKeepsEveryFileAndNoticesACut(t *testing.T) {
	names := rapid.StringMatching(`(d[a-c]/){0,3}(d{300}/)?f[a-zü 0-9._]{0,120}`)
	sizes := rapid.OneOf(rapid.IntRange(0, 1500), rapid.SampledFrom([]int{0, 511, 512, 513, 32 << 10, 70000}))
	rapid.Check(t, func(t *rapid.T) {
		var sent []byte
		want, ends := map[string]string{}, []int{0}
		for _, name := range rapid.SliceOfNDistinct(names, 1, 6, rapid.ID).Draw(t, "names") {
			if dir := path.Dir(name); rapid.Bool().Draw(t, "its directory is sent") {
				sent = append(sent, entry(dir+"/", '5', nil)...)
				ends = append(ends, len(sent))
			}
			size := sizes.Draw(t, "size")
			want[name] = strings.Repeat(name+"\x00", size)[:size]
			sent = append(sent, entry(name, '0', []byte(want[name]))...)
			ends = append(ends, len(sent))
		}
		var archive bytes.Buffer
		out := postmaster.NewRepacker(&archive)
		split := rapid.SampledFrom(ends).Draw(t, "where a second archive begins")
		if err := errors.Join(add(out, iotest.HalfReader(bytes.NewReader(sent[:split]))), add(out, bytes.NewReader(sent[split:])), out.Finish()); err != nil {
			t.Fatal(err)
		}
		if got := unpack(t, &archive); !maps.Equal(got, want) {
			t.Fatalf("got %d files, which differ from the %d sent", len(got), len(want))
		}

		cut := rapid.IntRange(0, len(sent)).Draw(t, "cut")
		if err := add(postmaster.NewRepacker(io.Discard), bytes.NewReader(sent[:cut])); errors.Is(err, io.ErrUnexpectedEOF) == slices.Contains(ends, cut) {
			t.Fatalf("a cut at %d gives %v; entries end at %v", cut, err, ends)
		}
	})
}

func TestRepackingRefusesWhatItCannotHold(t *testing.T) {
	for want, sent := range map[string][][]byte{
		"is a link":      {entry("pg_xlog/", '2', nil), entry("base/1/", '3', nil)},
		"unknown format": {entry("../f", '0', nil), entry("/f", '0', nil), entry("", '0', nil), slices.Concat([]byte("Start receiving chunks\n"), entry("f", '0', nil))},
	} {
		for i, archive := range sent {
			if err := add(postmaster.NewRepacker(io.Discard), bytes.NewReader(archive)); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, case %d: got %v", want, i, err)
			}
		}
	}
}

func TestABackupThatIsNotWholeFails(t *testing.T) {
	type script = []pgproto3.BackendMessage
	file := script{&pgproto3.CopyOutResponse{}, &pgproto3.CopyData{Data: entry("f", '0', []byte("whole"))}}
	for want, sent := range map[string]script{
		"not sent all of its tablespaces": {&pgproto3.DataRow{Values: [][]byte{[]byte("16384"), []byte("/mnt/fast"), nil, nil}}, &pgproto3.ReadyForQuery{TxStatus: 'I'}},
		"shutdown requested":              slices.Concat(file, script{&pgproto3.ErrorResponse{Severity: "ERROR", Message: "shutdown requested"}}),
		"no space left":                   slices.Concat(file, script{&pgproto3.CopyDone{}, &pgproto3.ErrorResponse{Severity: "FATAL", Message: "no space left"}}),
		"unexpected EOF":                  file,
	} {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			backend := pgproto3.NewBackend(server, server)
			_, _ = backend.Receive()
			for _, message := range sent {
				backend.Send(message)
			}
			_ = backend.Flush() // The client may have left.
		}()
		config, err := pgconn.ParseConfig("sslmode=disable")
		if err != nil {
			t.Fatal(err)
		}
		// A driver whose connection breaks dials again, to cancel the command.
		config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }
		conn, err := pgconn.Construct(&pgconn.HijackedConn{Conn: client, Config: config})
		if err != nil {
			t.Fatal(err)
		}
		if err := receiveArchives(t.Context(), conn, "BASE_BACKUP", postmaster.NewRepacker(io.Discard)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		client.Close()
	}
}

func TestTheFetchCommandGetsItsWordsAsTheyAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching("[a-cü '\"\\\\$%fp;*`\n\t#-]{0,8}"), 0, 4).Draw(t, "words")
		got, err := exec.Command("sh", "-c", script(append([]string{"printf", `%s\0`}, words...)), "sh", "name", "path").Output()
		if want := strings.Join(append(words, "name", "path", ""), "\x00"); err != nil || string(got) != want {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestTheTargetIsInUTCAndNeverRoundedUp(t *testing.T) {
	got := recoverySettings(time.Date(2026, 1, 1, 5, 29, 59, 999_999_999, time.FixedZone("", 5*3600+1800)))
	if want := "recovery_target_time = '2025-12-31 23:59:59.999999+00'\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
	if got := recoverySettings(time.Time{}); strings.Contains(got, "recovery_target_time") {
		t.Errorf("with no target, got:\n%s", got)
	}
}

func TestAPrimaryWithNoSpareLinkStillKeepsItsLog(t *testing.T) {
	for _, tc := range []struct {
		standbys int
		line     string
		want     int64
	}{
		{maxLinks - 1, "max_size_for_xlog_prune = 1024MB", 2},
		{maxLinks, "max_size_for_xlog_prune = 1024MB", 64},
		{maxLinks, "Max_Size_For_Xlog_Prune='2 GB'\r", 128},
		{maxLinks, "max_size_for_xlog_prune 65536kB", 4},
		{maxLinks, "max_size_for_xlog_prune = 16MB", 2},
		{maxLinks, "# max_size_for_xlog_prune = 1GB", 2},
	} {
		files := engine.Files{Settings: "wal_keep_segments = 2\n" + tc.line}
		settings, _ := rendered(api.Primary, engine.Config{Role: api.Primary, Peers: make([]string, tc.standbys), Files: files})
		if got := numberIn(settings, "wal_keep_segments"); got != tc.want {
			t.Errorf("%+v: got %d", tc, got)
		}
	}
}

package main

import (
	"path/filepath"
	"testing"
)

// mounted gives a part whose file is in the folder that it returns.
func mounted(t *testing.T, name, text string) (part, string) {
	p, mount := parts[name], t.TempDir()
	p.name, p.home = name, t.TempDir()
	if err := writeFile(filepath.Join(mount, p.file), text); err != nil {
		t.Fatal(err)
	}
	return p, mount
}

func TestMetaServiceNeedsClusterFile(t *testing.T) {
	for _, tc := range []struct{ name, text, endpoint, want string }{
		{"a final newline", "http_token = x\n", "a:b@h:1,i:2", "h:1"},
		{"no final newline", "http_token = x", "a:b@h:1", ""},
		{"no endpoint", "", "", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p, mount := mounted(t, "ms", tc.text)
			t.Setenv("CONFIGMAP_PATH", mount)
			t.Setenv("FDB_ENDPOINT", tc.endpoint)
			if _, got, err := configureMetaService(p); got.Store != tc.want || (err != nil) != (tc.want == "") {
				t.Errorf("got %q and %v, want %q", got.Store, err, tc.want)
			}
		})
	}
}

func TestMountedFileReplacesDefaults(t *testing.T) {
	t.Setenv("MS_ENDPOINT", "ms:5000")
	for _, tc := range []struct {
		part, lost string
		configure  func(part) (config, error)
	}{{"fe", "enable_fqdn_mode", configureFrontend}, {"be", "deploy_mode", configureBackend}} {
		p, mount := mounted(t, tc.part, "own = ${DORIS_HOME}/x # note")
		t.Setenv("CONFIGMAP_MOUNT_PATH", "")
		if c, err := tc.configure(p); err != nil || c["own"] != "" || c[tc.lost] == "" {
			t.Errorf("%s without the variable: got %v and %v, want the image's file", tc.part, c, err)
		}
		t.Setenv("CONFIGMAP_MOUNT_PATH", mount)
		if c, err := tc.configure(p); err != nil || c["own"] != p.home+"/x" || c[tc.lost] != "" {
			t.Errorf("%s: got %v and %v, want the mounted file", tc.part, c, err)
		}
	}
}

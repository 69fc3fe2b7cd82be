package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const authDir = "/etc/basic_auth"

// ownNames gives what hostname -i and hostname -f print.
func ownNames() (ip, fqdn string, _ error) {
	hostname, err := os.Hostname()
	if err != nil {
		return "", "", err
	}
	hosts, err := os.ReadFile("/etc/hosts")
	if err != nil {
		return "", "", err
	}
	for line := range strings.Lines(string(hosts)) {
		if fields := strings.Fields(line); len(fields) > 1 && slices.Contains(fields[1:], hostname) {
			return fields[0], fields[1], nil
		}
	}
	return "", "", fmt.Errorf("/etc/hosts lacks %s", hostname)
}

type login struct{ user, password string }

// configuredLogin prefers the files in dir to the environment.
func configuredLogin(dir string) login {
	read := func(file, fallback string) string {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return fallback
		}
		return strings.TrimRight(string(text), "\n")
	}
	return login{read("username", cmp.Or(os.Getenv("USER"), rootUser)), read("password", os.Getenv("PASSWD"))}
}

// frontendHost is the argument of an entry script.
func frontendHost(args []string) (string, error) {
	if len(args) != 1 || args[0] == "" || strings.ContainsAny(args[0], ":$") {
		return "", fmt.Errorf("need the frontends' host, without a port, as the argument, not %q", args)
	}
	return args[0], nil
}

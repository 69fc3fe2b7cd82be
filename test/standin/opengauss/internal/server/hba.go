package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/program"
)

// A rule is a line of pg_hba.conf.
type rule struct {
	kind             string
	databases, users []string     // with their quotes, which take the meaning from a keyword
	network          netip.Prefix // invalid for "all"
	method           string
}

var ruleField = regexp.MustCompile(`(?:"[^"]*"|,\s*|[^\s"#])+|#.*`)

// loadRules keeps the old rules if any line is wrong.
func (s *server) loadRules() bool {
	path := s.config.Get("hba_file")
	text, err := os.ReadFile(path)
	if err != nil {
		s.say(nil, "LOG", fmt.Sprintf("could not open configuration file %q: %v", path, errors.Unwrap(err)))
		return false
	}
	var rules []rule
	for i, line := range strings.Split(string(text), "\n") {
		fields := slices.DeleteFunc(ruleField.FindAllString(line, -1), func(field string) bool { return field[0] == '#' })
		if len(fields) == 0 {
			continue
		}
		rule, err := parseRule(fields, s.config.On("ssl"))
		if err != nil {
			s.say(nil, "LOG", err.Error())
			s.say(nil, "CONTEXT", fmt.Sprintf("line %d of configuration file %q", i+1, path))
			return false
		}
		rules = append(rules, rule)
	}
	if rules == nil {
		s.say(nil, "LOG", fmt.Sprintf("configuration file %q contains no entries", path))
		return false
	}
	s.rules = rules
	return true
}

// parseRule follows parse_hba_line in hba.cpp.
func parseRule(fields []string, ssl bool) (r rule, err error) {
	switch r.kind = fields[0]; {
	case !slices.Contains([]string{"local", "host", "hostssl", "hostnossl"}, r.kind):
		return r, fmt.Errorf("invalid connection type %q", r.kind)
	case r.kind == "hostssl" && !ssl:
		return r, errors.New("hostssl requires SSL to be turned on")
	case len(fields) < 4 || len(fields) < 5 && r.kind != "local":
		return r, errors.New("end-of-line before authentication method")
	case strings.ContainsAny(fields[1]+fields[2], "+@") || strings.Contains(fields[1], "samerole"):
		return r, program.NotModelled("groups and files in pg_hba.conf")
	}
	split := func(list string) []string { return strings.Split(strings.ReplaceAll(list, ", ", ","), ",") }
	r.databases, r.users, fields = split(fields[1]), split(fields[2]), fields[3:]
	if r.kind != "local" {
		if r.network, err = parseNetwork(fields[0]); err != nil {
			return r, err
		}
		fields = fields[1:]
	}
	switch r.method = fields[0]; {
	case slices.Contains([]string{"ident", "peer", "krb5", "gss", "sspi", "sm3", "pam", "ldap"}, r.method) || len(fields) > 1:
		return r, program.NotModelled("authentication by " + strings.Join(fields, " "))
	case !slices.Contains([]string{"trust", "reject", "md5", "sha256", "cert"}, r.method):
		return r, fmt.Errorf("invalid authentication method %q", r.method)
	case r.method == "cert" && r.kind != "hostssl":
		return r, errors.New("cert authentication is only supported on hostssl connections")
	}
	return r, nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(text)
	switch {
	case err == nil || text == "all":
		return network, nil
	case strings.Contains(text, "/"):
		return network, fmt.Errorf("invalid CIDR mask in address %q", text)
	}
	return network, program.NotModelled("the address " + text + " in pg_hba.conf, which has no prefix length")
}

func (r rule) matches(c *session) bool {
	named := func(list []string, name string) bool {
		return slices.Contains(list, "all") || slices.Contains(list, name) || slices.Contains(list, `"`+name+`"`)
	}
	database := named(r.databases, c.database) || slices.Contains(r.databases, "sameuser") && c.database == c.user
	if c.replication {
		database = slices.Contains(r.databases, "replication")
	}
	return database && named(r.users, c.user) && (r.kind == "local") == c.onSocket() &&
		(r.kind != "hostssl" || c.tls != nil) && (r.kind != "hostnossl" || c.tls == nil) &&
		(!r.network.IsValid() || r.network.Contains(c.remote.Addr()))
}

// fromMember is is_node_internal_connection in hba.cpp, with its search for a substring.
func (c *session) fromMember() bool {
	channels := c.config.Channels()
	return c.remote.Addr() == c.local.Addr() || strings.Contains(strings.Join(channels[:], " "), c.host())
}

// method returns how a client must prove who it is (hba_getauthmethod in hba.cpp).
func (c *session) method(replication string) (string, error) {
	if replication == "standbywrite" || c.replication && replication != "hadr_main_standby" && c.fromMember() {
		return "trust", nil
	}
	if replication == "hadr_main_standby" {
		i := slices.IndexFunc(c.rules, func(r rule) bool { return r.kind != "local" && slices.Contains(r.databases, "replication") })
		if i < 0 {
			return "trust", nil
		}
		return c.rules[i].method, nil
	}
	i := slices.IndexFunc(c.rules, func(r rule) bool { return r.matches(c) })
	if i < 0 {
		return "", refuse(badLogin, "no pg_hba.conf entry for "+c.describe())
	}
	switch method := c.rules[i].method; {
	case method != "trust":
		return method, nil
	case c.onSocket() && c.role(c.user).Initial && c.home.User(c.peerUID()) == c.user, !c.onSocket() && c.tool:
		return "trust", nil
	case c.onSocket() || c.onLoopback():
		return "sha256", nil
	}
	return "", refuse(badLogin, "Forbid remote connection with trust method!")
}

func (c *session) describe() string {
	return fmt.Sprintf("host %q, user %q, database %q, SSL %s", c.host(), c.user, c.database, onOff(c.tls != nil))
}

func (c *session) onSocket() bool { return !c.remote.IsValid() }

func (c *session) onLoopback() bool { return c.host() == "127.0.0.1" || c.host() == "::1" }

func (c *session) host() string {
	if c.onSocket() {
		return "[local]"
	}
	return c.remote.Addr().String()
}

func (c *session) peerUID() (uid int) {
	uid = -1
	if raw, err := c.conn.(*net.UnixConn).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if peer, err := syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil {
				uid = int(peer.Uid)
			}
		})
	}
	return uid
}

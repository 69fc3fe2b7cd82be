package settings

import (
	"errors"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Peer is one replconninfo: the two ends of a channel between members.
type Peer struct{ LocalHost, LocalPort, RemoteHost, RemotePort string }

// Local is where this member listens for the peer.
func (p Peer) Local() string { return net.JoinHostPort(p.LocalHost, p.LocalPort) }

// Remote is where the peer listens.
func (p Peer) Remote() string { return net.JoinHostPort(p.RemoteHost, p.RemotePort) }

var peerField = regexp.MustCompile(`(localhost|remotehost)[ =]+([A-Za-z0-9:]\S*)|(localport|remoteport)[ =]+(\d+)`)

// ParsePeer reads a replconninfo. Like the server, it looks for the keys that it needs and ignores the rest.
func ParsePeer(text string) (Peer, error) {
	fields := map[string]string{}
	for _, match := range peerField.FindAllStringSubmatch(text, -1) {
		fields[match[1]+match[3]] = match[2] + match[4]
	}
	if len(fields) < 4 || strings.Contains(text, ",") {
		return Peer{}, errors.New("it needs localhost, localport, remotehost and remoteport")
	}
	return Peer{fields["localhost"], fields["localport"], fields["remotehost"], fields["remoteport"]}, nil
}

// Channels returns the text of replconninfo1 to replconninfo8.
func (v *Values) Channels() (channels [8]string) {
	for i := range channels {
		channels[i] = v.Get("replconninfo" + strconv.Itoa(i+1))
	}
	return channels
}

// Peers returns the channels that are set.
func (v *Values) Peers() (peers []Peer) {
	for _, text := range v.Channels() {
		if peer, err := ParsePeer(text); err == nil {
			peers = append(peers, peer)
		}
	}
	return peers
}

// Group is a set of standbys of which some must acknowledge a commit: any of them, or the first.
type Group struct {
	Any   bool
	Count int
	Names []string
}

// Rank returns the place of a standby in the group from 1, or 0.
func (g Group) Rank(standby string) int {
	return 1 + slices.IndexFunc(g.Names, func(name string) bool { return name == "*" || strings.EqualFold(name, standby) })
}

// These follow syncrep_scanner.l and syncrep_gram.y. Only upper-case ANY and FIRST are keywords.
const (
	standbyName = `"(?:[^"]|"")*"|[A-Za-z_][\w\-./$]*|\d+|\*`
	standbyList = `\s*(?:` + standbyName + `)\s*(?:,\s*(?:` + standbyName + `)\s*)*`
	fullGroup   = `\s*(?:ANY|FIRST)\s+\d+\s*\(` + standbyList + `\)\s*`
)

var (
	quorumSyntax = regexp.MustCompile(`^(?:` + standbyList + `|\s*\d+\s*\(` + standbyList + `\)\s*|` + fullGroup + `(?:,` + fullGroup + `)*)$`)
	groupParts   = regexp.MustCompile(`(ANY|FIRST)?\s*(\d+)\s*\((` + standbyList + `)\)`)
	standbyNames = regexp.MustCompile(standbyName)
)

// ParseQuorum reads synchronous_standby_names.
func ParseQuorum(text string) (groups []Group, err error) {
	if text == "" {
		return nil, nil
	}
	if !quorumSyntax.MatchString(text) {
		return nil, errors.New("synchronous_standby_names parser failed")
	}
	matches := groupParts.FindAllStringSubmatch(text, -1)
	if matches == nil {
		matches = [][]string{{text, "", "1", text}}
	}
	var seen Group
	for _, match := range matches {
		group := Group{Any: match[1] == "ANY"}
		group.Count, _ = strconv.Atoi(match[2])
		for _, name := range standbyNames.FindAllString(match[3], -1) {
			name = strings.Trim(name, `"`)
			if seen.Rank(name) > 0 {
				return nil, errors.New("duplicate standby node name: " + name)
			}
			group.Names, seen.Names = append(group.Names, name), append(seen.Names, name)
		}
		if err := group.check(len(matches) > 1); err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func (g Group) check(combined bool) error {
	star := slices.Contains(g.Names, "*")
	switch {
	case combined && !g.Any:
		return errors.New("FIRST cannot be combined with another group")
	case star && (combined || len(g.Names) > 1):
		return errors.New("'*' must stand alone")
	case !star && g.Count > len(g.Names):
		return errors.New("the sync number must less or equals to the number of standby node names")
	}
	return nil
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"
)

const safeTime = 5 * time.Minute

var (
	alterSystem = regexp.MustCompile(`(?i)^ALTER SYSTEM (ADD|DROPP?|DECOMMISSION) (BACKEND|FOLLOWER|OBSERVER) ` +
		`("[^"]+"(?:, ?"[^"]+")*)(?: properties ?\("tag\.compute_group_name" ?= ?"([^"]*)"\))?$`)
	groupName = regexp.MustCompile(`^[a-zA-Z]\w*$`)
)

// An alteration is an ALTER SYSTEM statement.
type alteration struct {
	verb, group string
	role        role
	targets     []address
}

func parseAlteration(match []string) (alteration, error) {
	a := alteration{verb: strings.ToUpper(match[1]), role: role(strings.ToUpper(match[2])), group: cmp.Or(match[4], "default_compute_group")}
	for quoted := range strings.SplitSeq(match[3], ",") {
		host, port, err := net.SplitHostPort(strings.Trim(quoted, `" `))
		if err != nil {
			return a, fmt.Errorf("invalid host port: %s", quoted)
		}
		a.targets = append(a.targets, address{host, port})
	}
	switch {
	case a.role != backend && (len(a.targets) > 1 || (a.verb != "ADD" && a.verb != "DROP")):
		return a, errSyntax
	case a.role == backend && a.verb == "DROP":
		return a, errors.New("it is highly NOT RECOMMENDED to use DROP BACKEND stmt. If you insist, use DROPP instead of DROP")
	case !groupName.MatchString(a.group):
		return a, fmt.Errorf("invalid compute group name %q", a.group)
	}
	return a, nil
}

func (c *cluster) alter(a alteration, target address, service metaService) error {
	n := c.find(target)
	switch {
	case a.verb == "ADD":
		return c.add(a, target)
	case n == nil || !n.listed() || (n.Role == backend) != (a.role == backend):
		return missing(a, target)
	case n == c.master:
		return errors.New("can not drop current master node")
	case n.Role != a.role:
		return fmt.Errorf("%s does not exist[%s]", a.role, target)
	case n.Pending == dropping:
		return fmt.Errorf("not found ,can not find to drop nodes by cloud_unique_id=%d", n.ID)
	case a.verb == "DECOMMISSION":
		if !n.Draining && n.Pending == "" {
			n.expect(decommissioning)
		}
	case n.Role != backend && service.SafeTime && time.Since(n.Added) < safeTime:
		return fmt.Errorf("drop fe node not in safe time, try later, node=ctime: %d\nhost: %q", n.Added.Unix(), n.Host)
	default:
		n.expect(dropping)
	}
	return nil
}

func missing(a alteration, target address) error {
	said := "frontend does not exist"
	switch a.verb {
	case "DROPP":
		said = "backend does not exists"
	case "DECOMMISSION":
		said = "Backend does not exist"
	}
	return fmt.Errorf("%s[%s]", said, target)
}

func (c *cluster) add(a alteration, target address) error {
	n := c.find(target)
	switch {
	case n == nil:
		n = new(node)
		c.Nodes = append(c.Nodes, n)
	case n.Pending != dropping:
		return fmt.Errorf("%s has been registered", target)
	}
	*n = node{address: target, Role: a.role, Added: time.Now(), ID: c.nextID()}
	if a.role == backend {
		n.Group, n.Tablets = a.group, initialTablets
	}
	n.expect(adding)
	return nil
}

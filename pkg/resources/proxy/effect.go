package proxy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// InForce is what a running proxy reports of its config.
type InForce struct {
	// Users are spelt NAME@HOST.
	Users     []string
	Privilege string
	// Mappings are those of DATABASE_PERMITTED.
	Mappings string
	Props    Props
}

// Differences lists where a running proxy departs from the config, as far as it tells. A password shows
// only by logging in.
func (s Server) Differences(running InForce) (differences []string) {
	add := func(format string, args ...any) { differences = append(differences, fmt.Sprintf(format, args...)) }
	var users []User
	for _, name := range running.Users {
		user, _ := parseUser(name)
		if users = append(users, user); !slices.ContainsFunc(s.Users, user.same) {
			add("user %s still exists", name)
		}
	}
	for _, user := range s.Users {
		if !slices.ContainsFunc(users, user.same) {
			add("user %s does not exist", user)
		}
	}
	if privilege, _ := parsePrivilege(running.Privilege); privilege != s.Privilege {
		add("the privilege is %s and not %s", running.Privilege, s.Privilege)
	} else if want := s.PrivilegeProps[mappingsProp]; privilege == databasePermitted && running.Mappings != want {
		add("%s is %q and not %q", mappingsProp, running.Mappings, want)
	}
	// The proxy lists only the props that it reads. One that the spec has dropped should be back at its default.
	for _, name := range slices.Sorted(maps.Keys(running.Props)) {
		want, got := cmp.Or(s.Props[name], knownProps[name].usual), running.Props[name]
		if want != "" && name != cdcPortProp && !strings.EqualFold(got, want) { // That port always comes from the file.
			add("%s is %q and not %q", name, got, want)
		}
	}
	return differences
}

func (u User) same(other User) bool { return strings.EqualFold(u.String(), other.String()) }

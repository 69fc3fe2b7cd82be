package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type authority struct {
	Users                []user
	Privilege            *algorithm           `yaml:",omitempty"`
	Authenticators       map[string]algorithm `yaml:",omitempty"`
	DefaultAuthenticator string               `yaml:"defaultAuthenticator,omitempty"`
}

type user struct {
	User, Password string
	Method         string `yaml:"authenticationMethodName,omitempty"`
	Admin          *bool  `yaml:",omitempty"`
}

// builtIn holds where the configuration has no authority.
var builtIn = &authority{Users: []user{{User: "root@%", Password: "root"}}}

const mappingsKey = "user-database-mappings"

func (a *authority) check(r release) error {
	for _, u := range a.Users {
		if u.User == "" || r < v552 && u.name() == "" {
			return fmt.Errorf("java.lang.IllegalArgumentException: user configuration `%s` is invalid", u.User)
		}
		if u.Admin != nil && r < v550 {
			return errors.New("YAMLException: Unable to find property 'admin' on class: YamlUserConfiguration")
		}
	}
	if a.perDatabase() {
		for mapping := range strings.SplitSeq(a.privilege().Props.text(mappingsKey), ",") {
			if !strings.Contains(mapping, "@") || !strings.Contains(mapping, "=") {
				return fmt.Errorf("java.lang.IllegalArgumentException: %s configuration `%s` is invalid", mappingsKey, mapping)
			}
		}
	} else if kind := a.privilege().Type; !isOneOf(kind, "ALL_PERMITTED") && kind != "ALL_PRIVILEGES_PERMITTED" {
		return noSuchService("PrivilegeProvider", kind)
	}
	return nil
}

func (a *authority) privilege() *algorithm {
	return cmp.Or(a.Privilege, &algorithm{Type: "ALL_PERMITTED"})
}

func (a *authority) perDatabase() bool {
	return isOneOf(a.privilege().Type, "DATABASE_PERMITTED") || a.privilege().Type == "SCHEMA_PRIVILEGES_PERMITTED"
}

// find gives the first user that fits. A host is % or one address: there are no patterns.
func (a *authority) find(name, host string) (user, bool) {
	i := slices.IndexFunc(a.Users, func(u user) bool { return u.fits(name, host) })
	if i < 0 {
		return user{}, false
	}
	return a.Users[i], true
}

// method is empty, or unknown to the frontend, where the frontend's default holds.
func (a *authority) method(u user) string {
	return strings.ToUpper(cmp.Or(a.Authenticators[u.Method].Type, a.Authenticators[a.DefaultAuthenticator].Type))
}

func (a *authority) permits(u user, database string) bool {
	return database == "" || !a.perDatabase() || u.Admin != nil && *u.Admin ||
		slices.ContainsFunc(strings.Split(a.privilege().Props.text(mappingsKey), ","), func(mapping string) bool {
			grantee, granted, _ := strings.Cut(strings.TrimSpace(mapping), "=")
			return user{User: grantee}.fits(u.name(), u.host()) && (granted == "*" || granted == database)
		})
}

func (u user) name() string {
	name, _, _ := strings.Cut(u.User, "@")
	return name
}

func (u user) host() string {
	_, host, _ := strings.Cut(u.User, "@")
	return cmp.Or(host, "%")
}

func (u user) fits(name, host string) bool {
	return strings.EqualFold(u.name(), name) && isOneOf(u.host(), "%", host)
}

func isOneOf(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(word, other) })
}

func noSuchService(service, kind string) error {
	return fmt.Errorf("ServiceProviderNotFoundException: SPI-00001: No implementation class load from SPI '%s' with type '%s'", service, kind)
}

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dbwright/dbwright/internal/kube/manager"
)

func TestSelected(t *testing.T) {
	for flag, want := range map[string]string{
		"*":    "a b",
		"b":    "b",
		"*,-a": "b",
		"-a":   "--controllers enables no controller",
		"a,c":  `--controllers: there is no controller "c"; choose from: a, b`,
	} {
		selected, err := options{controllers: strings.Split(flag, ",")}.selected([]manager.Definition{{Name: "a"}, {Name: "b"}})
		var got []string
		for _, d := range selected {
			got = append(got, d.Name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gave %q, want %q", flag, got, want)
		}
	}
}

func TestVersion(t *testing.T) {
	var out strings.Builder
	command := newCommand()
	command.SetArgs([]string{"--version"})
	command.SetOut(&out)
	if err := command.Execute(); err != nil || out.String() != "dbwright version dev\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestValidate(t *testing.T) {
	for want, o := range map[string]options{
		"--workers":    {podAccess: accessAuto},
		"--pod-access": {workers: 1, podAccess: "exec"},
	} {
		if err := o.validate(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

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
		"--workers":       {podAccess: accessAuto},
		"--pod-access":    {workers: 1, podAccess: "exec"},
		"--pod-labels":    {podLabels: "app"},
		"--pod-namespace": {podNamespace: "Not Valid"},
	} {
		if err := o.validate(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOwnPodsOutsideACluster(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for flag, want := range map[string]string{"": "{dbwright-system a=b,c=d}", "operators": "{operators a=b,c=d}"} {
		if got := fmt.Sprint(options{podNamespace: flag, podLabels: "a=b,c=d"}.ownPods("home")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLeaseOutsideACluster(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for want, answer := range map[string]error{
		"dbwright-system/x <nil>":                         nil,
		"served/x <nil>":                                  apierrors.NewNotFound(schema.GroupResource{}, "x"),
		" looking for an installed controller: timed out": errors.New("timed out"),
	} {
		client := fake.NewClientset()
		client.PrependReactor("get", "leases", func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, answer })
		lease, err := options{leaderElect: true, leaseName: "x", namespace: "served"}.lease(t.Context(), client, "home")
		if got := fmt.Sprint(lease, " ", err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

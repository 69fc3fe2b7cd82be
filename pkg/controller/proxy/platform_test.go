package proxy

import "testing"

func TestOpenShiftChoosesTheIDs(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.platform.OpenShift = true
		f.Restart()
		f.createNode("spec: {}")
		f.settle()
		s := f.deployment().Spec.Template.Spec.SecurityContext
		f.Equal("the ids", []*int64{s.RunAsUser, s.RunAsGroup, s.FSGroup}, []*int64{nil, nil, nil})
	})
}

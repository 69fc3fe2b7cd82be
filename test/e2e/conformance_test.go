//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/naming"
	h "github.com/dbwright/dbwright/test/harness"
)

func TestPostgreSQLConformance(t *testing.T) { conform(t, "PostgreSQL") }

func TestOpenGaussConformance(t *testing.T) { conform(t, "openGauss", h.OpenGauss()) }

func TestOpenGauss5Conformance(t *testing.T) {
	conform(t, "openGauss", h.OpenGauss(), "image: "+otherRelease)
}

// conform runs the engines' suite in a pod that is a member's in all but its command and its volume.
func conform(t *testing.T, engine string, changes ...string) {
	t.Helper()
	ns := parallel(t)
	ns.Start(append(changes, h.WithStandbys(0), withStorage("256Mi"))...)
	set, err := ns.Kube.AppsV1().StatefulSets(ns.Name).Get(t.Context(), "demo", metav1.GetOptions{})
	h.Check(t, err)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "suite"}, Spec: set.Spec.Template.Spec}
	pod.Spec.Containers[0].Command, pod.Spec.Containers[0].ReadinessProbe = []string{"sleep", "infinity"}, nil
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: naming.DataVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	_, err = ns.Kube.CoreV1().Pods(ns.Name).Create(t.Context(), pod, metav1.CreateOptions{})
	h.Check(t, err)

	path := filepath.Join(t.TempDir(), "suite")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-tags", "e2e", "-ldflags=-s", "-o", path, h.Repo("test/conformance")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	suite, err := os.Open(path)
	h.Check(t, err)
	defer suite.Close()
	ns.AwaitField("pod/suite", "{.status.phase}", "Running")
	run := exec.CommandContext(t.Context(), "kubectl", "--namespace", ns.Name, "exec", "-i", "suite", "-c", naming.DatabaseContainer, "--",
		"sh", "-c", "cat >/tmp/suite && chmod +x /tmp/suite && /tmp/suite -test.v -test.timeout 20m -engine "+engine)
	run.Stdin = suite
	out, err := run.CombinedOutput()
	if err != nil || h.Lacks("the output", string(out), "--- PASS: TestEngine ") != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

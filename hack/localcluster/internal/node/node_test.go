package node

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestStatus(t *testing.T) {
	type statuses = []corev1.ContainerStatus
	exit := func(code int32) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}}
	}
	var (
		waiting  = statuses{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}}}
		crashing = statuses{{State: waiting[0].State, LastTerminationState: exit(1)}}
		ready    = statuses{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}, Ready: true}}
		done     = statuses{{State: exit(0)}}
		failed   = statuses{{State: exit(1)}}
	)
	for _, tc := range []struct {
		name               string
		init, main         statuses
		finished           bool
		phase              corev1.PodPhase
		initialized, ready bool
	}{
		{"a crashing init container holds the pod", crashing, waiting, false, corev1.PodPending, false, false},
		{"a ready container makes it ready", done, ready, false, corev1.PodRunning, true, true},
		{"a crash loop counts as running", done, crashing, false, corev1.PodRunning, true, false},
		{"it stays initialized after a power-off", waiting, failed, false, corev1.PodRunning, true, false},
		{"a clean end", done, done, true, corev1.PodSucceeded, true, false},
		{"an init container fails for good", failed, waiting, true, corev1.PodFailed, false, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			pod, progress := &corev1.Pod{}, progress{started: now(), finished: tc.finished}
			pod.Status = statusOf(pod, progress, tc.init, tc.main)
			holds := func(kind corev1.PodConditionType) bool {
				return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
					return c.Type == kind && c.Status == corev1.ConditionTrue
				})
			}
			if pod.Status.Phase != tc.phase || holds(corev1.PodInitialized) != tc.initialized || holds(corev1.PodReady) != tc.ready {
				t.Errorf("got phase %s and conditions %v", pod.Status.Phase, pod.Status.Conditions)
			}
			for i := range pod.Status.Conditions {
				pod.Status.Conditions[i].LastTransitionTime.Reset() // so that a new stamp would show
			}
			if diff := cmp.Diff(pod.Status, statusOf(pod, progress, tc.init, tc.main)); diff != "" {
				t.Errorf("a second pass changed the status:\n%s", diff)
			}
		})
	}
}

func TestContainerIsLostInPowerOff(t *testing.T) {
	before := corev1.ContainerStatus{
		Name: "db", Ready: true, RestartCount: 2, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
	}
	got := resumed(&corev1.Container{Name: "db"}, []corev1.ContainerStatus{before}, "ContainerCreating")
	if got.Ready || got.RestartCount != 2 || got.State.Terminated == nil || got.State.Terminated.ExitCode != 255 {
		t.Errorf("resumed as %v", &got)
	}
}

func TestStreakReachesEachThresholdOnce(t *testing.T) {
	const results, want = "+--+----+++", "......-..+."
	probe := &corev1.Probe{SuccessThreshold: 2, FailureThreshold: 3}
	var s streak
	got := []byte(results)
	for i, result := range got {
		if !s.add(result == '+', probe) {
			got[i] = '.'
		}
	}
	if string(got) != want {
		t.Errorf("%s gave the verdicts %s, want %s", results, got, want)
	}
}

func TestPreStop(t *testing.T) {
	sleep := func(n int64) *corev1.Lifecycle {
		return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: n}}}
	}
	for _, tc := range []struct {
		name             string
		hooks            *corev1.Lifecycle
		ends, term, kill int64 // in seconds, with a grace period of 30
	}{
		{"without a hook the signal comes at once", nil, 99, 0, 30},
		{"the sleep comes out of the grace period", sleep(5), 99, 5, 30},
		{"a sleep that uses it up leaves the minimum", sleep(40), 99, 30, 32},
		{"a process that ends cuts the sleep short", sleep(5), 3, 3, 30},
		{"the signal waits for a command", &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{}}}, 7, 7, 30},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				grace, cancelGrace := context.WithTimeout(t.Context(), seconds(int64(30)))
				defer cancelGrace()
				process, cancelProcess := context.WithTimeout(t.Context(), seconds(tc.ends))
				defer cancelProcess()
				left, cancel := preStop(grace, tc.hooks, process.Done(), func([]string) { <-process.Done() })
				defer cancel()
				term := time.Since(began)
				<-left.Done()
				if kill := time.Since(began); term != seconds(tc.term) || kill != seconds(tc.kill) {
					t.Errorf("SIGTERM after %s and SIGKILL after %s, want %ds and %ds", term, kill, tc.term, tc.kill)
				}
			})
		})
	}
}

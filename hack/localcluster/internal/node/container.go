package node

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/hack/localcluster/internal/loop"
	"github.com/dbwright/dbwright/hack/localcluster/internal/sandbox"
)

// As with a kubelet the first restart is immediate, but the back-off is much shorter than its five minutes.
const (
	minBackoff   = time.Second
	maxBackoff   = 10 * time.Second
	backoffReset = 20 * time.Second
)

// A container runs one container of a pod, again and again as the restart policy says.
type container struct {
	pod    *pod
	name   string
	isInit bool
	dir    string

	// Guarded by pod.mu.
	status  corev1.ContainerStatus
	process *sandbox.Container // nil unless running
}

func newContainer(p *pod, spec *corev1.Container, isInit bool, status corev1.ContainerStatus) *container {
	return &container{pod: p, name: spec.Name, isInit: isInit, dir: filepath.Join(p.dir, "containers", spec.Name), status: status}
}

// spec is read anew each time, since a pod's images can be edited.
func (c *container) spec() *corev1.Container {
	pod := &c.pod.latest().Spec
	all := slices.Concat(pod.InitContainers, pod.Containers)
	return &all[slices.IndexFunc(all, func(s corev1.Container) bool { return s.Name == c.name })]
}

func (c *container) snapshot() (corev1.ContainerStatus, *sandbox.Container) {
	c.pod.mu.Lock()
	defer c.pod.mu.Unlock()
	return *c.status.DeepCopy(), c.process
}

func (c *container) logPath(run int32) string {
	return filepath.Join(c.dir, fmt.Sprintf("%d.log", run))
}

func (c *container) messagePath() string { return filepath.Join(c.dir, "termination-log") }

// run returns when the container will not be restarted, and tells whether it ended well.
func (c *container) run(ctx context.Context) bool {
	// After a power-off, init containers run again: they may have filled a volume that was in memory.
	status, _ := c.snapshot()
	rerun := c.isInit && succeeded(status)
	if status.State.Terminated != nil && !c.restarts(status) && !rerun {
		return succeeded(status)
	}
	for backoff := time.Duration(0); ; backoff = min(max(2*backoff, minBackoff), maxBackoff) {
		spec, ok := c.awaitSpec(ctx)
		if !ok {
			return false
		}
		began := time.Now()
		c.runOnce(ctx, spec)
		if status, _ = c.snapshot(); ctx.Err() != nil || !c.restarts(status) {
			return succeeded(status)
		}
		if time.Since(began) > backoffReset {
			backoff = 0
		}
		if backoff > 0 {
			c.pod.warn("BackOff", "Back-off restarting failed container "+c.name)
			c.wait("CrashLoopBackOff", fmt.Sprintf("back-off %s restarting failed container=%s", backoff, c.name))
			loop.Sleep(ctx, backoff)
		}
	}
}

func (c *container) restarts(ended corev1.ContainerStatus) bool {
	policy := c.pod.latest().Spec.RestartPolicy
	if succeeded(ended) {
		return policy == corev1.RestartPolicyAlways && !c.isInit
	}
	return policy != corev1.RestartPolicyNever
}

// awaitSpec waits for the image and for the values of the environment. It returns false if ctx ends first.
func (c *container) awaitSpec(ctx context.Context) (spec sandbox.Spec, ok bool) {
	var reported string
	var since time.Time
	ok = c.pod.node.inputs.Until(ctx, func() bool {
		reason, wanted := "ErrImagePull", c.spec()
		image, err := sandbox.FindImage(filepath.Join(c.pod.node.ClusterDir, "images"), wanted.Image)
		if err == nil {
			reason = "CreateContainerConfigError"
			spec, err = c.sandboxSpec(wanted, image)
		}
		switch {
		case err == nil:
			c.pod.update(func() { c.status.Image, c.status.ImageID = wanted.Image, filepath.Base(image.Dir) })
		case err.Error() != reported:
			reported, since = err.Error(), time.Now()
			c.pod.warn("Failed", reported)
			c.wait(reason, reported)
		case reason == "ErrImagePull" && time.Since(since) >= minBackoff:
			c.wait("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q: %s: %s", wanted.Image, reason, reported))
		}
		return err == nil
	})
	return spec, ok
}

func (c *container) wait(reason, message string) {
	c.pod.update(func() {
		c.enter(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}})
	})
}

// enter moves to a new state and remembers how the last run ended. The caller holds pod.mu.
func (c *container) enter(state corev1.ContainerState) {
	if c.status.State.Terminated != nil {
		c.status.LastTerminationState = c.status.State
	}
	c.status.State, c.status.Ready, c.status.Started = state, false, new(false)
}

// runOnce takes the container from its start to a terminated state.
func (c *container) runOnce(ctx context.Context, spec sandbox.Spec) {
	status, _ := c.snapshot()
	run := status.RestartCount
	if status.ContainerID != "" {
		run++
	}
	id := fmt.Sprintf("bubblewrap://%s-%s-%d", c.pod.latest().UID, c.name, run)
	spec.Log = c.logPath(run)
	os.Remove(c.logPath(run - 2)) // only the previous log can be asked for

	ended := &corev1.ContainerStateTerminated{ContainerID: id, StartedAt: now()}
	process, err := sandbox.Start(spec)
	if err != nil {
		ended.ExitCode, ended.Reason, ended.Message = 128, "StartError", err.Error()
		c.pod.warn("Failed", "Error: "+err.Error())
	} else {
		probes := c.spec()
		c.pod.update(func() {
			c.enter(corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: ended.StartedAt}})
			c.process, c.status.RestartCount, c.status.ContainerID = process, run, id
			c.status.Started = new(probes.StartupProbe == nil)
			c.status.Ready = !c.isInit && probes.StartupProbe == nil && probes.ReadinessProbe == nil
		})
		c.supervise(ctx, process, prober{spec.Network.Address, probes, process}, status.Image)
		ended.ExitCode, ended.Reason = int32(process.Wait()), "Completed"
		if ended.ExitCode != 0 {
			ended.Reason = "Error"
		}
		ended.Message = c.terminationMessage(spec.Log, ended.ExitCode)
	}
	ended.FinishedAt = now()
	c.pod.update(func() {
		c.enter(corev1.ContainerState{Terminated: ended})
		c.process, c.status.RestartCount, c.status.ContainerID = nil, run, id
		c.status.Ready = c.isInit && ended.ExitCode == 0
	})
}

// supervise returns once the process has ended: by itself, with the pod, or because it needs a restart.
func (c *container) supervise(ctx context.Context, process *sandbox.Container, probes prober, image string) {
	unhealthy, stopProbing := c.startProbes(probes)
	defer stopProbing()
	for restart := false; !restart; {
		changed := c.pod.changed.Next()
		if c.spec().Image != image {
			break
		}
		select {
		case <-process.Done():
			return
		case <-ctx.Done():
			c.stop(c.pod.grace, process)
			return
		case <-unhealthy:
			restart = true
		case <-changed:
		}
	}
	period := ptr.Deref(c.pod.latest().Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	grace, cancel := context.WithTimeout(c.pod.grace, max(seconds(period), minimumGrace))
	defer cancel()
	c.stop(grace, process)
}

// stop runs the preStop hook, whose time comes out of the grace period, and then ends the process.
func (c *container) stop(grace context.Context, process *sandbox.Container) {
	left, cancel := preStop(grace, c.spec().Lifecycle, process.Done(), func(argv []string) {
		var output bytes.Buffer
		if code, err := process.Exec(grace, argv, nil, &output, &output); err != nil {
			c.pod.warn("FailedPreStopHook", "PreStopHook failed: "+err.Error())
		} else if code != 0 {
			c.pod.warn("FailedPreStopHook", fmt.Sprintf("PreStopHook failed: exit code %d: %s", code, &output))
		}
	})
	defer cancel()
	process.Stop(left)
}

// preStop sleeps or runs a command as the hook says, until grace or the process ends. It gives the grace that is left,
// which after a hook is never less than the minimum.
func preStop(
	grace context.Context, hooks *corev1.Lifecycle, ended <-chan struct{}, exec func(argv []string),
) (context.Context, context.CancelFunc) {
	if hooks == nil || hooks.PreStop == nil {
		return context.WithCancel(grace)
	}
	if command := hooks.PreStop.Exec; command != nil {
		exec(command.Command)
	} else {
		select {
		case <-time.After(seconds(hooks.PreStop.Sleep.Seconds)):
		case <-grace.Done():
		case <-ended:
		}
	}
	left, cancel := context.WithCancel(context.WithoutCancel(grace))
	time.AfterFunc(minimumGrace, func() { context.AfterFunc(grace, cancel) })
	return left, cancel
}

// terminationMessage keeps to the kubelet's limits, and is valid UTF-8 so that it survives JSON unchanged.
func (c *container) terminationMessage(log string, exitCode int32) string {
	lastBytes := func(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }
	message, _ := os.ReadFile(c.messagePath())
	if len(message) > 0 || exitCode == 0 || c.spec().TerminationMessagePolicy != corev1.TerminationMessageFallbackToLogsOnError {
		return lastBytes(string(message), 4096)
	}
	var tail strings.Builder
	if err := sandbox.ReadLog(context.Background(), &tail, log, sandbox.LogOptions{Tail: new(80)}); err != nil {
		return "Error on reading termination message from logs: " + err.Error()
	}
	return lastBytes(tail.String(), 2048)
}

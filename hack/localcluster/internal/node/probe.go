package node

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"iter"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/dbwright/dbwright/hack/localcluster/internal/loop"
	"github.com/dbwright/dbwright/hack/localcluster/internal/sandbox"
)

// startProbes runs the container's probes until stop is called. unhealthy is closed when it needs a restart.
func (c *container) startProbes(p prober) (unhealthy <-chan struct{}, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	failed := make(chan struct{})
	began := time.Now()
	var probes sync.WaitGroup
	probes.Go(func() {
		if startup := p.spec.StartupProbe; startup != nil {
			for passed := range c.verdicts(ctx, "Startup", p, startup, began) {
				if !passed {
					close(failed)
					return
				}
				c.pod.update(func() { c.status.Started, c.status.Ready = new(true), p.spec.ReadinessProbe == nil })
				break
			}
		}
		probes.Go(func() {
			for passed := range c.verdicts(ctx, "Readiness", p, p.spec.ReadinessProbe, began) {
				c.pod.update(func() { c.status.Ready = passed })
			}
		})
		for passed := range c.verdicts(ctx, "Liveness", p, p.spec.LivenessProbe, began) {
			if !passed {
				close(failed)
				return
			}
		}
	})
	return failed, func() {
		cancel()
		probes.Wait()
	}
}

// verdicts runs probe, if there is one, and yields each time that a streak of results reaches its threshold.
func (c *container) verdicts(ctx context.Context, kind string, p prober, probe *corev1.Probe, began time.Time) iter.Seq[bool] {
	return func(yield func(passed bool) bool) {
		if probe == nil {
			return
		}
		var results streak
		for due := began.Add(seconds(probe.InitialDelaySeconds)); loop.Sleep(ctx, time.Until(due)); {
			due = time.Now().Add(seconds(probe.PeriodSeconds))
			err := p.check(ctx, probe)
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				c.pod.warn("Unhealthy", fmt.Sprintf("%s probe failed: %v", kind, err))
			}
			if results.add(err == nil, probe) && !yield(err == nil) {
				return
			}
		}
	}
}

func seconds[N int32 | int64](n N) time.Duration { return time.Duration(n) * time.Second }

// A streak counts equal results in a row.
type streak struct {
	passed bool
	length int32
}

// add tells whether this result is the one that reaches the probe's threshold.
func (s *streak) add(passed bool, probe *corev1.Probe) bool {
	if passed != s.passed {
		*s = streak{passed: passed}
	}
	s.length++
	if passed {
		return s.length == probe.SuccessThreshold
	}
	return s.length == probe.FailureThreshold
}

// A prober checks one run of a container.
type prober struct {
	address netip.Addr
	spec    *corev1.Container
	process *sandbox.Container
}

func (p prober) check(ctx context.Context, probe *corev1.Probe) error {
	ctx, cancel := context.WithTimeout(ctx, seconds(probe.TimeoutSeconds))
	defer cancel()
	switch {
	case probe.HTTPGet != nil:
		return p.get(ctx, probe.HTTPGet)
	case probe.TCPSocket != nil:
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.hostPort(probe.TCPSocket.Host, probe.TCPSocket.Port))
		if err != nil {
			return err
		}
		return conn.Close()
	}
	var output bytes.Buffer
	code, err := p.process.Exec(ctx, probe.Exec.Command, nil, &output, &output)
	if err == nil && code != 0 {
		return fmt.Errorf("exit code %d: %s", code, &output)
	}
	return err
}

// probeTransport connects anew each time and trusts any certificate, as a kubelet does.
var probeTransport = &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}

func (p prober) get(ctx context.Context, action *corev1.HTTPGetAction) error {
	url := fmt.Sprintf("%s://%s/%s",
		strings.ToLower(string(action.Scheme)), p.hostPort(action.Host, action.Port), strings.TrimPrefix(action.Path, "/"))
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	for _, header := range action.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Client{Transport: probeTransport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("HTTP probe failed with statuscode: %d", response.StatusCode)
	}
	return nil
}

// hostPort gives port 0, which nothing listens on, for a name that the container does not declare.
func (p prober) hostPort(host string, port intstr.IntOrString) string {
	number := port.IntVal
	for _, declared := range p.spec.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			number = declared.ContainerPort
		}
	}
	return net.JoinHostPort(cmp.Or(host, p.address.String()), strconv.Itoa(int(number)))
}

package node

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/hack/localcluster/internal/sandbox"
)

func serveLogs(w http.ResponseWriter, r *http.Request, p *pod) error {
	c, err := p.containerNamed(r.PathValue("container"))
	if err != nil {
		return err
	}
	options, previous, err := logOptions(r.URL.Query())
	if err != nil {
		return err
	}
	status, process := c.snapshot()
	run, err := runToRead(status, previous)
	if err != nil {
		return err
	}
	if r.FormValue("follow") == "true" && !previous && process != nil {
		options.FollowUntil = process.Done()
	}
	w.Header().Set("Content-Type", "text/plain")
	if err := sandbox.ReadLog(r.Context(), flushing{w}, c.logPath(run), options); err != nil {
		slog.Warn("Could not send a log", "container", c.name, "err", err)
	}
	return nil
}

func logOptions(query url.Values) (options sandbox.LogOptions, previous bool, err error) {
	options.Timestamps = query.Get("timestamps") == "true"
	switch {
	case query.Has("limitBytes"):
		err = errors.New("the local cluster does not support limitBytes")
	case query.Has("sinceTime"):
		options.Since, err = time.Parse(time.RFC3339, query.Get("sinceTime"))
	case query.Has("sinceSeconds"):
		var age time.Duration
		age, err = time.ParseDuration(query.Get("sinceSeconds") + "s")
		options.Since = time.Now().Add(-age)
	}
	if err == nil && query.Has("tailLines") {
		options.Tail = new(int)
		*options.Tail, err = strconv.Atoi(query.Get("tailLines"))
	}
	return options, query.Get("previous") == "true", err
}

// runToRead picks a log as a kubelet does. While a container waits for its restart,
// the run that has just ended is both the current and the previous one.
func runToRead(status corev1.ContainerStatus, previous bool) (int32, error) {
	restarted := status.LastTerminationState.Terminated != nil
	switch waiting := status.State.Waiting; {
	case previous && !restarted:
		return 0, fmt.Errorf("previous terminated container %q not found", status.Name)
	case waiting != nil && !restarted:
		return 0, fmt.Errorf("container %q is waiting to start: %s", status.Name, waiting.Reason)
	case previous && waiting == nil:
		return status.RestartCount - 1, nil
	}
	return status.RestartCount, nil
}

// flushing sends each write at once, for those who follow a log.
type flushing struct{ http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.ResponseWriter.Write(data)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

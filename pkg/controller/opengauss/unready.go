package opengauss

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// podWaits times each ready server's wait for its pod to be ready too. The pod's own conditions cannot tell
// that, since they date from before the server was. A new replica starts from nothing, which only delays it.
type podWaits struct {
	mu    sync.Mutex
	since map[cache.ObjectName]map[podWait]time.Time
}

// podWait identifies a wait. A deletion begins a new one, which gives a working kubelet time to act on it.
type podWait struct {
	pod     types.UID
	leaving bool
}

// measure sets Awaited on each member.
func (w *podWaits) measure(key cache.ObjectName, members []member, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	waits := map[podWait]time.Time{}
	for i := range members {
		if m := &members[i]; m.AwaitsPod() {
			wait := podWait{m.Pod, m.Leaving}
			began, known := w.since[key][wait]
			if !known {
				began = now
			}
			waits[wait], m.Awaited = began, now.Sub(began)
		}
	}
	if delete(w.since, key); len(waits) > 0 {
		w.since[key] = waits
	}
}

// running reports whether a wait is being timed, whose length alone may change a decision.
func (w *podWaits) running(key cache.ObjectName) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.since[key]) > 0
}

func (w *podWaits) forget(key cache.ObjectName) { w.measure(key, nil, time.Time{}) }

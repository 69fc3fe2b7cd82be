package proc

import (
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

// Reap collects the processes that a container's first process inherits. It never returns.
func Reap() {
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	for range exits {
		reapOrphans(func(int) {})
	}
}

// killOrphans ends what a dead child has left running. A backend that outlives its postmaster would
// keep the shared memory attached, and no new server could start until its query ended.
func killOrphans() {
	reapOrphans(func(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) })
}

// reapOrphans collects the inherited children that have exited, and hands the others to alive. It asks
// for each process by id, because waiting for any child would steal exit statuses from os/exec.
func reapOrphans(alive func(pid int)) {
	if os.Getpid() != 1 {
		return
	}
	started.Lock()
	defer started.Unlock()
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || started.pids[pid] {
			continue
		}
		if reaped, err := syscall.Wait4(pid, nil, syscall.WNOHANG, nil); err == nil && reaped == 0 {
			alive(pid)
		}
	}
}

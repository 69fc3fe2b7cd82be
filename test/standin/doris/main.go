// Command doris is a stand-in for the images of a disaggregated Doris cluster. It is installed under the
// name of each script that it plays. See README.md.
package main

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

const dorisRoot = "/opt/apache-doris"

// A part is one of the three kinds of server.
type part struct {
	name, file string
	run        func(p part, args []string) error
	// alive listens once the server has started. health, if there is one, serves /api/health.
	alive, health port

	home, release string
}

var parts = map[string]part{
	"ms": {file: "doris_cloud.conf", run: runMetaService, alive: metaServicePort},
	"fe": {file: "fe.conf", run: runFrontend, alive: queryPort, health: httpPort},
	"be": {file: "be.conf", run: runBackend, alive: heartbeatPort, health: webserverPort},
}

func main() {
	if err := run(filepath.Base(os.Args[0]), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(program string, args []string) error {
	switch program {
	case "sysctl":
		return sysctl(args)
	case "swapoff":
		return swapoff(args)
	}
	name, script, _ := strings.Cut(program, "_disaggregated_")
	image, release, _ := strings.Cut(os.Getenv("STAND_IN_TAG"), "-")
	p, known := parts[name]
	if !known || name != image {
		return fmt.Errorf("%s: no such file in this image", program)
	}
	p.name, p.home, p.release = name, filepath.Join(dorisRoot, name), release
	switch script {
	case "probe.sh":
		return p.probe(args)
	case "prestop.sh":
		return p.stop()
	}
	return p.enter(args)
}

// enter runs the server until it fails or is told to stop.
func (p part) enter(args []string) error {
	if dir, _ := os.Getwd(); dir != dorisRoot {
		return fmt.Errorf("./doris-debug: no such file in %s", dir)
	}
	for _, name := range []string{"DORIS_ROOT", "DORIS_HOME"} {
		if os.Getenv(name) != "" {
			return fmt.Errorf("%s is set, and the scripts disagree on its meaning", name)
		}
	}
	stopped, failed := make(chan os.Signal, 1), make(chan error)
	signal.Notify(stopped, syscall.SIGTERM, syscall.SIGINT)
	go func() { failed <- p.run(p, args) }()
	select {
	case err := <-failed:
		return err
	case <-stopped:
		return nil
	}
}

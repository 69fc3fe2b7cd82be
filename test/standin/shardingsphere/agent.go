package main

import (
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
)

type plugin struct {
	Host, Password string
	Port           int
	Props          properties
}

// loadAgent gives the address of the Prometheus plugin, or nothing if that would not start.
func loadAgent(jar string) (metrics string, _ error) {
	if !exists(jar) {
		return "", fmt.Errorf("error opening zip file or JAR manifest missing : %s", jar)
	}
	var agent struct {
		Plugins struct{ Logging, Metrics, Tracing map[string]plugin }
	}
	if err := loadYAML(filepath.Join(filepath.Dir(jar), "conf", "agent.yaml"), &agent); err != nil {
		return "", err
	}
	installed := false
	err := filepath.WalkDir(filepath.Join(filepath.Dir(jar), "plugins"), func(path string, _ fs.DirEntry, err error) error {
		installed = installed || strings.Contains(filepath.Base(path), "prometheus") && strings.HasSuffix(path, ".jar")
		return err
	})
	for name, p := range agent.Plugins.Metrics {
		if installed && strings.EqualFold(name, "Prometheus") && p.Port > 0 {
			metrics = net.JoinHostPort(p.Host, strconv.Itoa(p.Port))
		}
	}
	return metrics, err
}

// serveMetrics answers on every path. The proxy goes on if it fails.
func serveMetrics(r release, address string) {
	log.Print("Prometheus metrics HTTP server start fail: ", http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		fmt.Fprintf(w, "# TYPE build_info gauge\nbuild_info{name=\"ShardingSphere\",version=%q,} 1.0\n# TYPE proxy_state gauge\nproxy_state 0.0\n", r)
	})))
}

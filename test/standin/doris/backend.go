package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"
)

func runBackend(p part, args []string) error {
	host, err := frontendHost(args)
	if err != nil {
		return err
	}
	c, err := configureBackend(p)
	if err != nil {
		return err
	}
	ip, self, err := ownNames()
	if err != nil {
		return err
	}
	if os.Getenv("HOST_TYPE") == "IP" {
		self = ip
	}
	add := fmt.Sprintf(`ALTER SYSTEM ADD BACKEND "%s:%s"`, self, c.port(heartbeatPort))
	if group := os.Getenv("COMPUTE_GROUP_NAME"); group != "" {
		add += fmt.Sprintf(` properties("tag.compute_group_name"="%s")`, group)
	}
	s := script{host: host, port: cmp.Or(os.Getenv("FE_QUERY_PORT"), queryPort.fallback), account: configuredLogin(authDir)}
	if s.secure, err = mutualTLS(c); err != nil {
		return err
	}
	s.register("SHOW BACKENDS", add, true, self, ip)

	// The script has registered a backend that cannot start.
	if c["deploy_mode"] != "cloud" {
		return errors.New("be.conf lacks deploy_mode = cloud, which the script fails to append to a mounted file")
	}
	running := process{Host: self, Release: p.release, Started: time.Now(), Ports: row{
		"BePort": c.port(bePort), "HttpPort": c.port(webserverPort), "BrpcPort": c.port(brpcPort), "ArrowFlightSqlPort": c.port(flightPort),
	}}
	if err := errors.Join(
		listen(c.port(bePort), hangUp), listen(c.port(brpcPort), hangUp), listen(c.port(flightPort), hangUp),
		listen(c.port(heartbeatPort), announce(running)), listen(c.port(webserverPort), health(`{"status":"OK","msg":"OK"}`)),
	); err != nil {
		return err
	}
	log.Print("the stand-in for a backend has started")
	select {}
}

func configureBackend(p part) (config, error) {
	c, err := p.configure(os.Getenv("CONFIGMAP_MOUNT_PATH"), "deploy_mode = cloud\n", "")
	if err != nil {
		return nil, err
	}
	caches := []struct{ Path string }{{filepath.Join(p.home, "file_cache")}}
	if text := c["file_cache_path"]; text != "" {
		if err := json.Unmarshal([]byte(text), &caches); err != nil {
			return nil, fmt.Errorf("file_cache_path: %w", err)
		}
	}
	for _, cache := range caches {
		if err := writeFile(filepath.Join(cache.Path, "version"), "2.0"); err != nil {
			return nil, err
		}
	}
	return c, nil
}

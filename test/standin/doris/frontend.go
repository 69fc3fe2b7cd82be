package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dbwright/dbwright/test/standin/doris/fdb"
)

// A frontend answers SQL. The store holds both what the meta service would and what the edit log would.
type frontend struct {
	self        address
	metaService string
	store       fdb.Client
	secure      *tls.Config
}

func runFrontend(p part, args []string) error {
	host, err := frontendHost(args)
	if err != nil {
		return err
	}
	c, err := configureFrontend(p)
	if err != nil {
		return err
	}
	ip, self, err := ownNames()
	if err != nil {
		return err
	}
	if c["enable_fqdn_mode"] != "true" {
		self = cmp.Or(os.Getenv("POD_IP"), ip)
	}
	f := &frontend{self: address{self, c.port(editLogPort)}, metaService: c["meta_service_endpoint"], store: fdb.Client{Key: c["cluster_id"]}}
	if f.secure, err = mutualTLS(c); err != nil {
		return err
	}

	role := filepath.Join(cmp.Or(c["meta_dir"], filepath.Join(p.home, "doris-meta")), "image", "ROLE")
	identity, founder := "clusterId="+f.store.Key+"\n", false
	switch saved, err := os.ReadFile(role); {
	case errors.Is(err, fs.ErrNotExist):
		founder, err = f.join(script{host: host, port: c.port(queryPort), account: configuredLogin(authDir), secure: f.secure})
		if err != nil {
			return err
		}
	case err != nil:
		return err
	case string(saved) != identity:
		return errors.New("the metadata is of another cluster id")
	}
	retry(func() error { return f.findSelf(founder) })
	if err := errors.Join(writeFile(role, identity), f.start(c, p.release)); err != nil {
		return err
	}
	log.Print("the stand-in for a frontend has started")
	f.awaitRemoval()
	return errors.New("this frontend has been dropped")
}

func configureFrontend(p part) (config, error) {
	if os.Getenv("MS_ENDPOINT") == "" {
		return nil, errors.New("MS_ENDPOINT is not set")
	}
	id := cmp.Or(os.Getenv("CLUSTER_ID"), "10000001")
	if _, err := strconv.ParseInt(id, 10, 32); err != nil {
		return nil, fmt.Errorf("CLUSTER_ID: %w", err)
	}
	return p.configure(os.Getenv("CONFIGMAP_MOUNT_PATH"), "enable_fqdn_mode = true\n",
		fmt.Sprintf("\nmeta_service_endpoint=%s\ncluster_id=%s\ndeploy_mode=cloud\n", os.Getenv("MS_ENDPOINT"), id))
}

// join is the script's work for a pod without metadata. Pod 0 founds the cluster if it finds no master.
func (f *frontend) join(s script) (founder bool, _ error) {
	hostname, _ := os.Hostname() // ownNames has checked it.
	ordinal, err := strconv.Atoi(hostname[strings.LastIndex(hostname, "-")+1:])
	if err != nil {
		return false, fmt.Errorf("the host name has no ordinal: %w", err)
	}
	followers, err := strconv.Atoi(cmp.Or(os.Getenv("ELECT_NUMBER"), "1"))
	if err != nil {
		return false, fmt.Errorf("ELECT_NUMBER: %w", err)
	}
	if ordinal == 0 {
		if _, err := s.query("SHOW FRONTENDS"); err != nil {
			log.Print("found no master: ", err)
			return true, nil
		}
	}
	role := observer
	if ordinal < followers {
		role = follower
	}
	s.register("SHOW FRONTENDS", fmt.Sprintf(`ALTER SYSTEM ADD %s "%s"`, role, f.self), s.account.password != "", f.self.Host)
	return false, nil
}

// findSelf fails unless the meta service knows this frontend, or lets it be the first.
func (f *frontend) findSelf(founder bool) error {
	service, err := ask[metaService](f.metaService)
	if err != nil {
		return err
	}
	f.store.Address = service.Store
	return update(f.store, "", func(c *cluster) error {
		if founder && len(c.Nodes) == 0 {
			c.Nodes = []*node{{address: f.self, Role: follower, Added: time.Now()}}
		}
		if n := c.find(f.self); n == nil || n.Pending == dropping {
			return fmt.Errorf("failed to get local fe's type: the meta service does not know %s", f.self)
		}
		return nil
	})
}

// start opens the edit log port, and the others once there is a master.
func (f *frontend) start(c config, release string) error {
	if err := listen(f.self.Port, announce(process{Host: f.self.Host, Release: release, Started: time.Now(), Ports: row{
		"HttpPort": c.port(httpPort), "QueryPort": c.port(queryPort), "RpcPort": c.port(rpcPort), "ArrowFlightSqlPort": c.port(flightPort),
	}})); err != nil {
		return err
	}
	retry(func() error { return update(f.store, "", func(c *cluster) error { return c.elect(f.self) }) })
	return errors.Join(
		listen(c.port(rpcPort), hangUp), listen(c.port(flightPort), hangUp),
		listen(c.port(queryPort), each(f.serve)), listen(c.port(httpPort), health(`{"msg":"success","code":0,"count":0}`)),
	)
}

func (f *frontend) awaitRemoval() {
	for record := (fdb.Record{}); ; {
		var c *cluster
		retry(func() (err error) {
			if record, err = f.store.Await(record.Version); err == nil {
				c, err = decode(record)
			}
			return err
		})
		if n := c.find(f.self); n == nil || n.Pending == dropping {
			time.Sleep(lag)
			return
		}
	}
}

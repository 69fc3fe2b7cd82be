package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/dbwright/dbwright/test/standin/doris/fdb"
)

// metaService is what a meta service announces.
type metaService struct {
	Store    string
	SafeTime bool
}

var clusterFile = regexp.MustCompile(`^\w+:[0-9A-Za-z]+@([^,\s]+:\d+)(,\S+)?$`)

func runMetaService(p part, _ []string) error {
	c, self, err := configureMetaService(p)
	if err != nil {
		return err
	}
	retry(func() error {
		_, err := fdb.Client{Address: self.Store}.Get()
		return err
	})
	if err := listen(c.port(metaServicePort), announce(self)); err != nil {
		return err
	}
	log.Print("the stand-in for a meta service has started")
	select {}
}

func configureMetaService(p part) (config, metaService, error) {
	c, err := p.configure(cmp.Or(os.Getenv("CONFIGMAP_PATH"), "/etc/doris"), "", "fdb_cluster="+os.Getenv("FDB_ENDPOINT")+"\n")
	if err != nil {
		return nil, metaService{}, err
	}
	match := clusterFile.FindStringSubmatch(c["fdb_cluster"])
	if match == nil {
		return nil, metaService{}, fmt.Errorf("fdb_cluster is %q: is FDB_ENDPOINT set, and does %s end in a newline?", c["fdb_cluster"], p.file)
	}
	return c, metaService{Store: match[1], SafeTime: c["enable_check_fe_drop_in_safe_time"] != "false"}, nil
}

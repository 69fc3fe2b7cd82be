package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
)

func openRepository(settings algorithm, vm java) (repository, error) {
	namespace, servers := settings.Props.text("namespace"), strings.Split(strings.ReplaceAll(settings.Props.text("server-lists"), " ", ""), ",")
	switch {
	case !isOneOf(settings.Type, "ZooKeeper", "etcd"):
		return nil, noSuchService("ClusterPersistRepository", settings.Type)
	case servers[0] == "":
		return nil, errors.New("java.lang.NullPointerException: server-lists")
	case isOneOf(settings.Type, "ZooKeeper"):
		return openZooKeeper(servers, namespace, settings.Props)
	case !vm.hasJar("vertx-core") || !vm.hasJar("vertx-grpc"):
		return nil, errors.New("java.lang.NoClassDefFoundError: io/vertx: etcd needs vertx-core and vertx-grpc")
	case namespace == "":
		return nil, errors.New("java.lang.NullPointerException: namespace")
	}
	return openEtcd(servers, namespace)
}

// startStatistics is the job that reads ZooKeeper's settings a second time, once the registry has been seeded.
func startStatistics(r release, settings algorithm) error {
	for _, key := range []string{"retryIntervalMilliseconds", "maxRetries", "timeToLiveSeconds", "operationTimeoutMilliseconds"} {
		if r >= v552 && settings.Type == "ZooKeeper" && settings.Props[key].isString {
			return fmt.Errorf("java.lang.ClassCastException: %s: String cannot be cast to Integer", key)
		}
	}
	return nil
}

type zooKeeper struct {
	conn *zk.Conn
	root string
	acl  []zk.ACL
}

func openZooKeeper(servers []string, namespace string, props properties) (repository, error) {
	var invalid error
	number := func(key, initial string) time.Duration {
		value, err := variable{key: key, initial: initial}.in(props)
		invalid = cmp.Or(invalid, err)
		n, _ := strconv.Atoi(value.text)
		return time.Duration(n)
	}
	patience := number("retryIntervalMilliseconds", "500") * number("maxRetries", "3") * time.Millisecond
	session := cmp.Or(number("timeToLiveSeconds", "60"), 60) * time.Second
	if number("operationTimeoutMilliseconds", "500"); invalid != nil {
		return nil, invalid
	}
	if strings.HasPrefix(namespace, "/") || strings.HasSuffix(namespace, "/") {
		return nil, errors.New("java.lang.IllegalArgumentException: Invalid namespace: " + namespace)
	}
	timedOut := errors.New("ClusterRepositoryPersistException: KeeperErrorCode = OperationTimeout")
	conn, events, err := zk.Connect(servers, session, zk.WithLogInfo(false))
	if err != nil {
		return nil, errors.Join(timedOut, err)
	}
	for deadline := time.After(patience); conn.State() != zk.StateHasSession; {
		select {
		case <-events:
		case <-deadline:
			conn.Close()
			return nil, timedOut
		}
	}
	z := &zooKeeper{conn, path.Join("/", namespace), zk.WorldACL(zk.PermAll)}
	if digest := props["digest"].text; digest != "" {
		z.acl, err = zk.AuthACL(zk.PermAll), conn.AddAuth("digest", []byte(digest))
	}
	return z, err
}

func (z *zooKeeper) get(node string) (string, bool, error) {
	value, _, err := z.conn.Get(path.Join(z.root, node))
	if errors.Is(err, zk.ErrNoNode) {
		return "", false, nil
	}
	return string(value), err == nil, err
}

func (z *zooKeeper) put(node, value string) error {
	node = path.Join(z.root, node)
	err := z.create(node, []byte(value))
	if errors.Is(err, zk.ErrNodeExists) {
		_, err = z.conn.Set(node, []byte(value), -1)
	}
	return err
}

func (z *zooKeeper) create(node string, value []byte) error {
	_, err := z.conn.Create(node, value, zk.FlagPersistent, z.acl)
	if errors.Is(err, zk.ErrNoNode) {
		if err = z.create(path.Dir(node), []byte{}); err == nil || errors.Is(err, zk.ErrNodeExists) {
			_, err = z.conn.Create(node, value, zk.FlagPersistent, z.acl)
		}
	}
	return err
}

// etcd is reached through its JSON gateway.
type etcd struct {
	servers   []string
	namespace string
}

type etcdPair struct {
	Key   []byte `json:"key"`
	Value []byte `json:"value,omitempty"`
}

// openEtcd waits for a server for ever, as the real client does.
func openEtcd(servers []string, namespace string) (repository, error) {
	for _, server := range servers {
		if address, err := url.Parse(server); err != nil || address.Host == "" {
			return nil, errors.New("java.lang.IllegalArgumentException: invalid endpoint " + server)
		}
	}
	for e := (&etcd{servers, namespace}); ; time.Sleep(refreshPeriod) {
		_, _, err := e.get("/metadata")
		if err == nil {
			return e, nil
		}
		log.Print("Waiting for etcd: ", err)
	}
}

func (e *etcd) get(node string) (string, bool, error) {
	pairs, err := e.call("range", node, "")
	if len(pairs) == 0 {
		return "", false, err
	}
	return string(pairs[0].Value), true, nil
}

func (e *etcd) put(node, value string) error {
	if parent := path.Dir(node); parent != "/" {
		if _, found, err := e.get(parent); !found {
			if err := cmp.Or(err, e.put(parent, "")); err != nil {
				return err
			}
		}
	}
	_, err := e.call("put", node, value)
	return err
}

func (e *etcd) call(method, node, value string) ([]etcdPair, error) {
	request, err := json.Marshal(etcdPair{[]byte(e.namespace + node), []byte(value)})
	if err != nil {
		return nil, err
	}
	var response *http.Response
	for _, server := range e.servers {
		client := http.Client{Timeout: 5 * time.Second}
		if response, err = client.Post(server+"/v3/kv/"+method, "application/json", bytes.NewReader(request)); err != nil {
			continue
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("%s answered %s", server, response.Status)
		}
		var answer struct{ KVs []etcdPair }
		err = json.NewDecoder(response.Body).Decode(&answer)
		return answer.KVs, err
	}
	return nil, err
}

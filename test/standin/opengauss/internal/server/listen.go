package server

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

type address struct{ network, name string }

func (s *server) socketDir() string {
	return cmp.Or(s.config.Get("unix_socket_directory"), os.Getenv("PGHOST"), "/tmp")
}

// hosts returns the addresses in listen_addresses, with "" for all.
func (s *server) hosts() (hosts []string) {
	for _, host := range strings.FieldsFunc(s.config.Get("listen_addresses"), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch host {
		case "*", "0.0.0.0", "::":
			return []string{""}
		case "localhost":
			host = "127.0.0.1"
		}
		hosts = append(hosts, host)
	}
	return hosts
}

// addresses are the port and the next one on the socket and on each host, and the near end of each channel.
func (s *server) addresses() (addresses []address) {
	for _, number := range []int{s.config.Int("port"), s.config.Int("port") + 1} {
		port := strconv.Itoa(number)
		addresses = append(addresses, address{"unix", filepath.Join(s.socketDir(), ".s.PGSQL."+port)})
		for _, host := range s.hosts() {
			addresses = append(addresses, address{"tcp", net.JoinHostPort(host, port)})
		}
	}
	for _, peer := range s.config.Peers() {
		if !slices.Contains(addresses, address{"tcp", ":" + peer.LocalPort}) {
			addresses = append(addresses, address{"tcp", peer.Local()})
		}
	}
	return addresses
}

// listen makes the listeners match the settings.
func (s *server) listen() error {
	wanted := s.addresses()
	for at, listener := range s.listeners {
		if !slices.Contains(wanted, at) {
			_ = listener.Close()
			delete(s.listeners, at)
		}
	}
	for _, at := range wanted {
		if s.listeners[at] != nil {
			continue
		}
		listener, err := s.bind(at)
		if err != nil {
			return fmt.Errorf("could not create listen socket for %q: %w", at.name, err)
		}
		s.listeners[at] = listener
		go s.accept(listener)
	}
	return nil
}

func (s *server) bind(at address) (net.Listener, error) {
	if at.network == "tcp" {
		return net.Listen(at.network, at.name)
	}
	if conn, err := net.Dial(at.network, at.name); err == nil {
		return nil, errors.Join(fmt.Errorf("lock file %q already exists", at.name+".lock"), conn.Close())
	}
	_ = os.Remove(at.name) // A server that crashed leaves its socket.
	listener, err := net.Listen(at.network, at.name)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(at.name, fs.FileMode(s.config.Int("unix_socket_permissions")))
}

// accept runs without the mutex.
func (s *server) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		s.spawn(func() { s.serve(conn) })
	}
}

// tlsConfig reads the files anew for each connection, as initialize_SSL in be-secure.cpp does.
func (s *server) tlsConfig() (*tls.Config, error) {
	certificate, key, authority := s.config.Get("ssl_cert_file"), s.config.Get("ssl_key_file"), s.config.Get("ssl_ca_file")
	for kind, name := range map[string]string{"certificate": certificate, "private key": key, "ca certificate": authority} {
		if name == "" {
			continue
		}
		info, err := os.Stat(s.path(name))
		if err != nil {
			return nil, fmt.Errorf("could not access %s file %q: %w", kind, name, errors.Unwrap(err))
		}
		if mode := info.Mode().Perm(); mode&0o077 != 0 || mode == 0o700 {
			return nil, fmt.Errorf("%s file %q has group or world access", kind, name)
		}
	}
	pair, err := tls.LoadX509KeyPair(s.path(certificate), s.path(key))
	if err != nil {
		return nil, fmt.Errorf("could not load private key file %q: %w", key, err)
	}
	if cipher := filepath.Join(filepath.Dir(s.path(key)), "server.key.cipher"); !store.Exists("", cipher) {
		fmt.Fprintf(s.output, "could not open file %q: No such file or directory\nread cipher file or random parameter file failed.\n", cipher)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	if authority != "" {
		config.ClientCAs, config.ClientAuth = x509.NewCertPool(), tls.VerifyClientCertIfGiven
		if text, _ := os.ReadFile(s.path(authority)); !config.ClientCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("could not load the ca certificate file %q", authority)
		}
	}
	return config, nil
}

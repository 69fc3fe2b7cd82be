package node

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/cri-streaming/pkg/streaming/portforward"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	utilexec "k8s.io/utils/exec"
)

const streamIdleTimeout = 4 * time.Hour

// serve answers the API server's requests for logs, exec and port forwarding.
func (n *Node) serve() error {
	pki := filepath.Join(n.ClusterDir, "pki")
	clients, err := cert.NewPool(filepath.Join(pki, "ca.crt"))
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/containerLogs/{namespace}/{pod}/{container}", n.handler(serveLogs))
	mux.Handle("/exec/{namespace}/{pod}/{container}", n.handler(serveExec))
	mux.Handle("/portForward/{namespace}/{pod}", n.handler(servePortForward))
	server := http.Server{
		Addr:      netip.AddrPortFrom(n.Address, kubeletPort).String(),
		Handler:   mux,
		TLSConfig: &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients},
	}
	// The API server does not check a kubelet's certificate unless told to, so any will do.
	return server.ListenAndServeTLS(filepath.Join(pki, "apiserver.crt"), filepath.Join(pki, "apiserver.key"))
}

// handler finds the pod that a request is for. serve may return an error only before it has written.
func (n *Node) handler(serve func(http.ResponseWriter, *http.Request, *pod) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if p := n.podNamed(r.PathValue("namespace"), r.PathValue("pod")); p == nil {
			http.Error(w, "pod does not exist", http.StatusNotFound)
		} else if err := serve(w, r, p); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}

func (n *Node) podNamed(namespace, name string) *pod {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.pods {
		if object := p.latest(); object.Namespace == namespace && object.Name == name {
			return p
		}
	}
	return nil
}

func (p *pod) containerNamed(name string) (*container, error) {
	for _, c := range p.containers() {
		if c.name == name {
			return c, nil
		}
	}
	return nil, fmt.Errorf("container not found (%q)", name)
}

func serveExec(w http.ResponseWriter, r *http.Request, p *pod) error {
	c, err := p.containerNamed(r.PathValue("container"))
	if err != nil {
		return err
	}
	options, err := remotecommand.NewOptions(r)
	if err != nil {
		return err
	}
	if options.TTY {
		return errors.New("the local cluster has no terminals: leave out --tty")
	}
	remotecommand.ServeExec(w, r, c, "", "", c.name, r.URL.Query()[corev1.ExecCommandParam], options,
		streamIdleTimeout, remotecommand.DefaultStreamCreationTimeout, remotecommand.SupportedStreamingProtocols)
	return nil
}

// ExecInContainer implements remotecommand.Executor.
func (c *container) ExecInContainer(ctx context.Context, _, _, _ string, argv []string,
	stdin io.Reader, stdout, stderr io.WriteCloser, _ bool, _ <-chan remotecommand.TerminalSize, _ time.Duration,
) error {
	_, process := c.snapshot()
	if process == nil {
		return fmt.Errorf("container %q is not running", c.name)
	}
	code, err := process.Exec(ctx, argv, stdin, stdout, stderr)
	if err == nil && code != 0 {
		return utilexec.CodeExitError{Err: fmt.Errorf("exit code %d", code), Code: code}
	}
	return err
}

func servePortForward(w http.ResponseWriter, r *http.Request, p *pod) error {
	options, err := portforward.NewV4Options(r)
	if err != nil {
		return err
	}
	portforward.ServePortForward(w, r, p, p.latest().Name, "", options,
		streamIdleTimeout, remotecommand.DefaultStreamCreationTimeout, portforward.SupportedProtocols)
	return nil
}

// PortForward implements portforward.PortForwarder.
func (p *pod) PortForward(_ context.Context, _, _ string, port int32, stream io.ReadWriteCloser) error {
	p.mu.Lock()
	network := p.network
	p.mu.Unlock()
	if network == nil {
		return errors.New("the pod is not running")
	}
	conn, err := network.DialLoopback(uint16(port))
	if err != nil {
		return err
	}
	defer conn.Close()
	go func() {
		// Whatever fails here also ends the other direction, which reports it.
		_, _ = io.Copy(conn, stream)
		_ = conn.CloseWrite()
	}()
	_, err = io.Copy(stream, conn)
	return err
}

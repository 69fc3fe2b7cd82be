package sandbox

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// A Network is a pod's network namespace, routed through the node's by a veth pair.
type Network struct {
	Address netip.Addr

	path string
	pool *Addresses
}

// NewNetwork makes a namespace and pins it to the file at path.
func NewNetwork(path string, pool *Addresses) (*Network, error) {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	address, err := pool.take()
	if err != nil {
		return nil, err
	}
	n := &Network{Address: address, path: path, pool: pool}

	// hack/cluster finds the links of dead pods by their group.
	nodeSide := fmt.Sprintf(`link add %[1]s group 1 type veth peer name eth0 netns %[2]s
		address add %[3]s peer %[4]s dev %[1]s
		link set %[1]s up`, n.link(), path, pool.gateway(), address)
	podSide := fmt.Sprintf(`link set lo up
		address add %[1]s peer %[2]s dev eth0
		link set eth0 up
		route add default via %[2]s`, address, pool.gateway())
	err = errors.Join(
		run("", "unshare", "--net="+path, "sysctl", "net.ipv4.ip_unprivileged_port_start=0"),
		run(nodeSide, "ip", "-batch", "-"),
		run(podSide, "nsenter", "--net="+path, "ip", "-batch", "-"),
	)
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Network) link() string { return fmt.Sprintf("pod%x", n.Address.AsSlice()) }

// Close removes the namespace and frees its address.
func (n *Network) Close() error {
	defer n.pool.release(n.Address)
	return errors.Join(run("", "ip", "link", "delete", n.link()), Unmount(n.path))
}

// DialLoopback connects to a port on the pod's own loopback address, as port forwarding must.
func (n *Network) DialLoopback(port uint16) (*net.TCPConn, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return nil, err
	}
	defer home.Close()
	pod, err := os.Open(n.path)
	if err != nil {
		return nil, err
	}
	defer pod.Close()

	if err := unix.Setns(int(pod.Fd()), unix.CLONE_NEWNET); err != nil {
		return nil, err
	}
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
	if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
		panic(fmt.Errorf("a thread is stuck in a pod's network: %w", err))
	}
	return conn, err
}

func run(stdin, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", cmd, err, out)
	}
	return nil
}

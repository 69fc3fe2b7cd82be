// Package launch is the contract between the node and the launch command.
package launch

// The files that the launch command inherits.
const (
	// SelfFD is the command's own binary, which no path inside the container leads to.
	SelfFD = 3 + iota
	// SpecFD holds a Spec as JSON. Arguments would show the environment's secrets to ps.
	SpecFD
	// FailureFD takes the reason why the program could not start, and closes when it has.
	FailureFD
)

// A Spec says how the processes of a container run.
type Spec struct {
	UID, GID int
	Groups   []int
	// Capabilities is the bounding set, and so what root can do.
	Capabilities []uintptr
	Env          []string
	Dir          string
}

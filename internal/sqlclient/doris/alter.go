package doris

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"regexp"
	"strconv"
)

// plainHost matches names and IP addresses, none of which needs escaping.
var plainHost = regexp.MustCompile(`^[0-9A-Za-z_.:-]+$`)

// DropObserver removes an observer, whose process then exits. One that is already gone is no error.
func (c *Conn) DropObserver(ctx context.Context, node Node) error {
	return c.alter(ctx, "DROP OBSERVER", node)
}

// DropBackend removes a backend at once. One that is already gone is no error.
func (c *Conn) DropBackend(ctx context.Context, node Node) error {
	return c.alter(ctx, "DROPP BACKEND", node) // Doris refuses the usual spelling.
}

// Decommission starts to move a backend's tablets to the rest of its group, and cannot be undone. A repeat
// is no error, nor is a backend that is gone, but each call may hide the backend's row for a moment.
func (c *Conn) Decommission(ctx context.Context, node Node) error {
	return c.alter(ctx, "DECOMMISSION BACKEND", node)
}

func (c *Conn) alter(ctx context.Context, action string, node Node) error {
	address := net.JoinHostPort(node.Host, strconv.Itoa(int(node.Port)))
	if !plainHost.MatchString(node.Host) || node.Port < 1 || node.Port > math.MaxUint16 {
		return fmt.Errorf("%q is not the address of a node", address)
	}
	if _, err := c.query(ctx, "ALTER SYSTEM "+action+` "`+address+`"`); !errors.Is(err, errGone) {
		return err
	}
	return nil
}

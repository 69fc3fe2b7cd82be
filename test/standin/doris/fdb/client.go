package fdb

import (
	"encoding/json"
	"net"
	"time"
)

const timeout = 5 * time.Second

// A Record is a value. That of an unknown key is empty, at version 0.
type Record struct {
	Version     int
	Value       []byte
	HoldTablets bool
}

type request struct {
	Key       string
	Version   int
	Wait      bool
	Value     []byte
	Statement string
}

type reply struct {
	Record
	Stored bool
}

// A Client reads and writes one key of the store at Address.
type Client struct{ Address, Key string }

// Get gives the record.
func (c Client) Get() (Record, error) {
	r, err := c.call(request{})
	return r.Record, err
}

// Await gives the record once its version is another.
func (c Client) Await(version int) (Record, error) {
	r, err := c.call(request{Version: version, Wait: true})
	return r.Record, err
}

// Replace stores value, and notes the statement behind it if there is one, unless version is out of date.
func (c Client) Replace(version int, value []byte, statement string) (stored bool, _ error) {
	r, err := c.call(request{Version: version, Value: value, Statement: statement})
	return r.Stored, err
}

func (c Client) call(r request) (answer reply, _ error) {
	conn, err := net.DialTimeout("tcp", c.Address, timeout)
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	if !r.Wait {
		_ = conn.SetDeadline(time.Now().Add(timeout)) // It fails only if conn is closed.
	}
	r.Key = c.Key
	if err := json.NewEncoder(conn).Encode(r); err != nil {
		return reply{}, err
	}
	err = json.NewDecoder(conn).Decode(&answer)
	return answer, err
}

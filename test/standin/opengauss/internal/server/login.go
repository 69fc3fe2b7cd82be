package server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/link"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// tools are the values of application_name by which a client claims to be one of openGauss's own.
var tools = []string{"gs_ctl", "gs_rewind", "cm_agent", "gs_clean", "OM", "WDRXdb", "remote_read", "autonomoustransaction"}

// logIn follows ProcessStartupPacket in postmaster.cpp, ClientAuthentication in auth.cpp, and postinit.cpp.
func (c *session) logIn() error {
	parameters, err := c.readStartup()
	if err != nil {
		return err
	}
	replication, options := parameters["replication"], parameters["options"]
	c.user, c.current, c.database = parameters["user"], parameters["user"], cmp.Or(parameters["database"], parameters["user"])
	c.tool = slices.Contains(tools, parameters["application_name"]) || strings.Contains(options, "remotetype=internaltool")
	physical, valid := settings.ParseBool(cmp.Or(replication, "off"))
	c.replication = physical || replication == "hadr_main_standby"
	switch {
	case replication != "" && !c.onMembersPort() && c.config.On("enable_thread_pool"):
		return refuse(badValue, "replication should connect HA port in thread_pool")
	case !valid && !c.replication && replication != "standbywrite":
		return notModelled("replication=" + replication)
	}
	maintenance := strings.Contains(options, "xc_maintenance_mode=on") &&
		slices.Contains([]string{"gsql", "gs_ctl", "cm_agent"}, parameters["application_name"])
	if err := c.checkDoor(maintenance, replication != ""); err != nil {
		return err
	}
	method, err := c.method(replication)
	if err != nil {
		return err
	}
	if err := c.authenticate(method); err != nil {
		return err
	}
	c.backend.Send(&pgproto3.AuthenticationOk{})
	if err := c.checkAccount(); err != nil {
		return err
	}
	return c.takeParameters(parameters)
}

func (c *session) readStartup() (map[string]string, error) {
	for {
		var message pgproto3.FrontendMessage
		var err error
		c.unlocked(func() { message, err = c.backend.ReceiveStartupMessage() })
		switch message := message.(type) {
		case *pgproto3.StartupMessage:
			if minor := message.ProtocolVersion & 0xFFFF; minor != 0 {
				return nil, refuse(unsupported, fmt.Sprintf("unsupported frontend protocol 3.%d.", minor))
			}
			return message.Parameters, nil
		case *pgproto3.CancelRequest:
			if target := c.sessions[message.ProcessID]; target != nil {
				target.cancelled = true
			}
			return nil, io.EOF
		case *pgproto3.SSLRequest:
			err = c.negotiateTLS()
		case *pgproto3.GSSEncRequest:
			err = refuse(unsupported, "unsupported frontend protocol 1234.5680.")
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *session) negotiateTLS() error {
	if !c.config.On("ssl") || c.onSocket() {
		_, err := c.conn.Write([]byte("N"))
		return err
	}
	if _, err := c.conn.Write([]byte("S")); err != nil {
		return err
	}
	config, err := c.tlsConfig()
	if err != nil {
		return refuse(badConfig, err.Error())
	}
	c.tls = tls.Server(c.conn, config)
	c.conn, c.backend = c.tls, pgproto3.NewBackend(c.tls, c.tls)
	return nil
}

// onMembersPort is IsHAPort in postmaster.cpp.
func (c *session) onMembersPort() bool {
	port := strconv.Itoa(int(c.local.Port()))
	if c.onSocket() {
		port = filepath.Ext(c.conn.LocalAddr().String())[1:]
	}
	return port == strconv.Itoa(c.config.Int("port")+1) ||
		slices.ContainsFunc(c.config.Peers(), func(peer settings.Peer) bool { return peer.LocalPort == port })
}

// checkDoor decides whether this kind of client may come in by this address, at this time.
func (c *session) checkDoor(maintenance, anyPort bool) error {
	switch {
	case c.stopping:
		return refuse(notNow, "the database system is shutting down")
	case c.user == "":
		return refuse(badLogin, "no openGauss user name specified in startup packet")
	case !anyPort && !c.tool && !c.onSocket() && int(c.local.Port()) != c.config.Int("port"):
		return refuse(notNow, "the local listen ip and port is not for the gsql client")
	case c.mode == store.Pending && !c.replication && !maintenance:
		return refuse(notNow, "can not accept connection in pending mode.")
	case c.mode == store.Standby && !c.config.On("hot_standby") && !c.replication && !maintenance:
		return refuse(notNow, "can not accept connection if hot standby off")
	case c.config.On("ssl") && c.config.On("require_ssl") && c.tls == nil && !c.onSocket() && !c.tool:
		return refuse(notNow, "SSL connection is required by the database system")
	}
	return nil
}

const denied = "Invalid username/password,login denied."

func (c *session) authenticate(method string) error {
	role := c.role(c.user)
	switch {
	case method == "trust":
		return nil
	case method == "reject":
		return refuse(badLogin, "pg_hba.conf rejects connection for "+c.describe())
	case role.Initial && !c.onSocket() && !c.onLoopback():
		return refuse(badLogin, "Forbid remote connection with initial user.")
	case method == "cert":
		if chain := c.tls.ConnectionState().PeerCertificates; len(chain) == 0 || chain[0].Subject.CommonName != c.user {
			return refuse(badLogin, "connection requires a valid client certificate")
		}
		return nil
	case role.Hash == "" && c.hasRole(c.user):
		return refuse(badLogin, denied)
	case role.Encryption > withMD5:
		return c.askForSHA256(method)
	}
	var salt [4]byte
	_, _ = rand.Read(salt[:]) // It never fails.
	c.backend.Send(&pgproto3.AuthenticationMD5Password{Salt: salt})
	_ = c.backend.SetAuthType(pgproto3.AuthTypeMD5Password) // The type is a known one.
	message, err := c.receive(c.config.Duration("authentication_timeout"))
	if err != nil {
		return err
	}
	answer, ok := message.(*pgproto3.PasswordMessage)
	return c.recordAttempt(ok && role.Hash != "" && answer.Password == store.Hash(role.Hash[len("md5"):], string(salt[:])))
}

// askForSHA256 sends a request whose code a stock driver takes for one of SASL's, and cannot answer.
func (c *session) askForSHA256(method string) error {
	request := binary.BigEndian.AppendUint32(nil, map[string]uint32{"sha256": 10, "md5": 11}[method])
	request = append(request, strings.Repeat("0", 72)...)
	_, err := c.conn.Write(append(binary.BigEndian.AppendUint32([]byte("R"), uint32(4+len(request))), request...))
	c.say(c, "LOG", "Please change user password when connect through old client or PG client.")
	return cmp.Or(err, io.EOF)
}

// recordAttempt counts failures, and locks an account that has too many. A standby counts them in memory.
func (c *session) recordAttempt(right bool) error {
	role, limit := c.role(c.user), c.config.Int("failed_login_attempts")
	lockTime := c.config.Duration("password_lock_time")
	if time.Since(role.LockedAt) < lockTime {
		return refuse(badLogin, "The account has been locked.")
	}
	if c.hasRole(c.user) && !role.Initial && limit > 0 && lockTime > 0 && (!right || role.Failures > 0) {
		if role.Failures++; right {
			role.Failures = 0
		} else if role.Failures >= limit {
			role.Failures, role.LockedAt = 0, time.Now().UTC()
		}
		if c.log.Catalog.Roles.Put(c.user, &role); c.mode.Writes() {
			c.write(store.Commit, store.Catalog{Roles: store.Entries[store.Role]{c.user: &role}})
		}
	}
	if !right {
		return refuse(badPassword, denied)
	}
	return nil
}

func (c *session) checkAccount() error {
	clients, limit := 0, c.config.Int("max_connections")
	for _, other := range c.sessions {
		if !other.replication {
			clients++
		}
	}
	if c.isAdmin() {
		limit += c.config.Int("sysadmin_reserved_connections")
	}
	switch role := c.role(c.user); {
	case !c.hasRole(c.user):
		return refuse(badLogin, denied)
	case !slices.Contains(role.Attributes, "login"):
		return refuse(badLogin, fmt.Sprintf("role %q is not permitted to login", c.user))
	case c.onMembersPort() && !c.isAdmin():
		return refuse(badLogin, "Normal user is not allowed to use HA channel!")
	case c.tool && !c.fromMember() && !c.replication:
		return refuse(badLogin, "Forbid remote connection via internal maintenance tools.")
	case c.tool && !role.Initial:
		return refuse(badLogin, "Inner maintenance tools only for the initial user.")
	case c.replication && !c.may("replication"):
		return refuse(noPrivilege, "must be system admin or replication role to start walsender")
	case c.replication:
		return nil
	case clients >= limit && !c.tool:
		return refuse(tooMany, fmt.Sprintf("Too many clients already, current: %d.", clients))
	case c.log.Catalog.Databases[c.database] == nil:
		return refuse(noDatabase, fmt.Sprintf("database %q does not exist", c.database))
	}
	return nil
}

var startupOption = regexp.MustCompile(`(?:-c\s*|--)([^\s=]+)=(\S*)`)

// takeParameters sets all that is left of the startup message.
func (c *session) takeParameters(parameters map[string]string) error {
	if rest := strings.TrimSpace(startupOption.ReplaceAllString(parameters["options"], "")); rest != "" {
		return notModelled("the startup option " + rest)
	}
	for _, option := range startupOption.FindAllStringSubmatch(parameters["options"], -1) {
		parameters[strings.ReplaceAll(option[1], "-", "_")] = option[2]
	}
	if c.replication && link.Secret(c.config) != "" && !strings.EqualFold(parameters["repl_uuid"], c.config.Get("repl_uuid")) {
		return refuse(badLogin, "repl_uuid is not the same as this server's")
	}
	for name, value := range parameters {
		if slices.Contains([]string{"user", "database", "options", "replication", "connect_timeout"}, name) || name == "repl_uuid" && c.replication {
			continue
		}
		if err := c.set(name, value, true); err != nil {
			return err
		}
	}
	return nil
}

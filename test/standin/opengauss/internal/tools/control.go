package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/link"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/program"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/settings"
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

var controlSyntax = program.Syntax{Short: "b:cD:e:fi:G:l:m:M:N:o:O:p:P:r:R:v:x:sS:t:u:U:wWZ:C:dqL:I:T:Q:g:", Long: map[string]string{
	"pgdata": "D:", "mode": "m:", "smode": "M:", "timeout": "t:", "recvtimeout": "r:", "connect-string": "C:", "silent": "s",
	"log": "l:", "core-files": "c", "force": "f", "no-fsync": "no-fsync",
}}

// A control is one run of gs_ctl (pg_ctl.cpp).
type control struct {
	home program.Home
	dir  string
	// options are by short name, with their defaults.
	options map[string]string
	term    uint32
	// seconds is how long to wait, unless waits is false.
	seconds int
	waits   bool
}

// Control runs gs_ctl. Like the real one, it writes even its errors to standard output.
func Control(home program.Home, args []string) error {
	c := &control{home: home, waits: true, options: map[string]string{
		"D": os.Getenv("PGDATA"), "m": "fast", "t": "60", "T": "1", "r": "120", "b": "", "M": "", "C": "", "Z": "",
	}}
	operation, err := c.parse(args)
	if err == nil {
		err = c.run(operation)
	}
	if err != nil {
		c.say(err.Error())
		return program.Exit{Code: 1}
	}
	return nil
}

func (c *control) say(message string) {
	fmt.Printf("[%s][%d][][gs_ctl]: %s\n", time.Now().Format("2006-01-02 15:04:05.000"), os.Getpid(), message)
}

func (c *control) path(name string) string { return filepath.Join(c.dir, name) }

func (c *control) parse(args []string) (operation string, err error) {
	options, operands, err := controlSyntax.Parse(args)
	if err != nil {
		return "", err
	}
	for _, option := range options {
		if _, known := c.options[option.Name]; !known && !slices.Contains([]string{"q", "s", "w", "W", "no-fsync"}, option.Name) {
			return "", program.NotModelled("the option " + option.Name)
		}
		if err := program.CheckInput(option.Value); err != nil {
			return "", err
		}
		c.options[option.Name], c.waits = option.Value, option.Name == "w" || c.waits && option.Name != "W"
	}
	term, err := strconv.ParseUint(c.options["T"], 10, 64)
	c.dir, c.term = c.options["D"], uint32(term)
	c.seconds, _ = strconv.Atoi(c.options["t"]) // As for atoi, what is not a number is 0.
	switch {
	case os.Geteuid() == 0:
		return "", errors.New("cannot be run as root")
	case err != nil:
		return "", errors.New("unexpected term specified")
	case c.seconds < 0:
		return "", errors.New("unexpected wait seconds specified")
	case !slices.Contains([]string{"f", "fast", "i", "immediate"}, c.options["m"]):
		return "", fmt.Errorf("unrecognized shutdown mode %q", c.options["m"])
	case c.options["Z"] == "coordinator" || c.options["Z"] == "datanode":
		return "", errors.New("--coordinator and --datanode option are not supported on single node mode")
	case len(operands) == 0:
		return "", errors.New("no operation specified")
	case len(operands) > 1:
		return "", errors.New("too many command-line arguments")
	case c.dir == "":
		return "", errors.New("no database directory specified and environment variable PGDATA unset")
	}
	return operands[0], nil
}

func (c *control) run(operation string) error {
	if operation == "failover" || operation == "build" {
		lock, err := store.Lock(c.path("pg_ctl.lock"))
		if err != nil {
			return fmt.Errorf("another gs_ctl command is still running,%s failed: %w", operation, err)
		}
		defer lock.Close()
	}
	switch operation {
	case "reload":
		return c.signal(syscall.SIGHUP)
	case "stop":
		return c.stop(c.options["m"][0] == 'i')
	case "failover":
		return c.failover()
	case "notify":
		return c.notify()
	case "query":
		return c.query()
	case "build":
		return c.build()
	case "init", "start", "restart", "status", "querybuild", "switchover", "kill", "member", "changerole", "setrunmode",
		"restore", "hotpatch", "finishredo", "copy", "stack":
		return program.NotModelled("gs_ctl " + operation)
	}
	return fmt.Errorf("unrecognized operation mode %q", operation)
}

// running asks the server's lock, since the process id in its file may be another's by now.
func (c *control) running() bool {
	lock, err := store.Lock(c.path(store.PIDFile + ".lock"))
	return err != nil || lock.Close() != nil
}

func (c *control) signal(signal syscall.Signal) error {
	server, err := store.ReadPostmaster(c.dir)
	if err != nil || server.PID == 0 {
		return fmt.Errorf("PID file %q does not exist", c.path(store.PIDFile))
	}
	if !c.running() {
		return fmt.Errorf("could not send signal (PID: %d): %w", server.PID, syscall.ESRCH)
	}
	return syscall.Kill(server.PID, signal)
}

// poll looks once a second, as the real one does.
func (c *control) poll(done func() bool) bool {
	for range c.seconds {
		if !c.waits || done() {
			return true
		}
		time.Sleep(time.Second)
	}
	return !c.waits || done()
}

func (c *control) stop(immediate bool) error {
	if err := c.signal(map[bool]syscall.Signal{true: syscall.SIGQUIT, false: syscall.SIGINT}[immediate]); err != nil {
		if immediate || errors.Is(err, syscall.ESRCH) {
			return nil
		}
		return err
	}
	if !c.poll(func() bool { return !c.running() }) {
		return errors.New("server does not shut down")
	}
	return nil
}

// ask leaves a file for the server, and tells it to look.
func (c *control) ask(file string) error {
	if err := os.WriteFile(c.path(file), nil, 0o600); err != nil {
		return err
	}
	if err := c.signal(syscall.SIGUSR1); err != nil {
		return errors.Join(err, os.Remove(c.path(file)))
	}
	return nil
}

// failover writes the term first, whatever comes of it.
func (c *control) failover() error {
	if err := cmp.Or(store.WriteTerm(c.dir, c.term), c.signal(0)); err != nil {
		return err
	}
	switch mode := c.mode(); mode {
	case store.Primary:
	case store.Standby:
		if err := c.ask("failover"); err != nil || !c.waits {
			return err
		}
		time.Sleep(time.Second) // It sleeps before its first look.
		if !c.poll(func() bool { return c.mode() == store.Primary }) {
			return errors.New("failover failed (" + c.dir + ")")
		}
	default:
		return errors.New("cannot failover server; server is not in standby or cascade standby mode")
	}
	c.say("failover completed (" + c.dir + ")")
	return nil
}

func (c *control) notify() error {
	name := c.options["M"]
	wanted := map[string]store.Mode{"primary": store.Primary, "standby": store.Standby}[name]
	if wanted == "" {
		return errors.New("the parameter of notify is not recognized")
	}
	if err := c.signal(0); err != nil {
		return err
	}
	if mode := c.mode(); mode != store.Pending && (mode != store.Normal || wanted != store.Primary) {
		return errors.New("only support notify server in pending mode; or notify server to primary in normal mode")
	}
	if wanted == store.Primary {
		if err := store.WriteTerm(c.dir, c.term); err != nil {
			return err
		}
	}
	if err := c.ask(name); err != nil {
		return err
	}
	if !c.poll(func() bool { return c.mode() == wanted }) {
		return fmt.Errorf("notify server failed, notify %s, current is %s", wanted, c.mode())
	}
	return nil
}

// sql runs a query as get_connection does: over TCP, if the server listens there.
func (c *control) sql(query string) ([]*pgconn.Result, error) {
	server, err := store.ReadPostmaster(c.dir)
	if err != nil {
		return nil, err
	}
	host, port := server.SocketDir, server.Port
	if server.Host != "" {
		host, port = strings.Replace(server.Host, "*", "localhost", 1), port+1
	}
	self := settings.Peer{LocalHost: host, RemoteHost: host, RemotePort: strconv.Itoa(port)}
	login := link.Login{User: c.home.User(os.Geteuid()), Application: "gs_ctl", Options: "-c xc_maintenance_mode=on", Timeout: 5 * time.Second}
	ctx := context.Background()
	conn, err := login.Connect(ctx, self)
	if err != nil {
		if strings.Contains(err.Error(), "password") { // It asks for one, which the stand-in does not try.
			fmt.Fprint(os.Stderr, "Password: ")
			_, _ = fmt.Scanln(new(string))
		}
		return nil, fmt.Errorf("could not connect to the local server: %w", err)
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, query).ReadAll()
}

func (c *control) mode() store.Mode {
	if results, err := c.sql("SELECT local_role FROM pg_stat_get_stream_replications()"); err == nil {
		return store.Mode(results[0].Rows[0][0])
	}
	c.say("Getting state from gaussdb.state!")
	state, _ := os.ReadFile(c.path(store.StateFile)) // Without it, the mode is unknown.
	return store.Mode(state)
}

func (c *control) query() error {
	const columns = "local_role, peer_role, state, sender_sent_location, receiver_flush_location, receiver_replay_location, channel"
	results, err := c.sql("SELECT * FROM pg_stat_get_stream_replications();" +
		"SELECT " + columns + ", sync_state FROM pg_stat_get_wal_senders(); SELECT " + columns + " FROM pg_stat_get_wal_receiver()")
	for i, result := range results {
		fmt.Println([]string{" HA state:", " Senders info:", " Receiver info:"}[i])
		for _, row := range result.Rows {
			for j, field := range result.FieldDescriptions {
				fmt.Printf("\t%-31s: %s\n", field.Name, row[j])
			}
			fmt.Println()
		}
		if len(result.Rows) == 0 {
			fmt.Println("No information")
		}
	}
	return err
}

// Command mycat is a stand-in for Java running Mycat 1.6, and is installed as java. It loads the files
// strictly, takes MySQL logins, and passes each statement to the server that the files name for its table.
// It has no transactions, prepared statements or manager commands.
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/test/standin/mycat/loader"
)

const mainClass = "io.mycat.MycatStartup"

// option matches the options of Java 8 that the stand-in has been taught. JMX is not among them.
var option = regexp.MustCompile(`^-(Xmx\d+m|XX:MaxDirectMemorySize=\d+m|XX:\+(UseSerialGC|ExitOnOutOfMemoryError)|D(file\.encoding|user\.language|MYCAT_HOME)=.+)$`)

func main() { log.Fatal(run(os.Args[1:])) }

func run(args []string) error {
	classPath, home, err := parseArgs(args)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(home, "conf"), 0o755); err != nil { // Mycat saves its hosts' indexes there.
		return err
	}
	// Mycat would fall back on the samples in its jar, with their well-known passwords.
	config, err := loader.Load(os.DirFS(classPath[0]))
	if err != nil {
		return err
	}
	p := proxy{Config: config, hasDriver: slices.ContainsFunc(classPath, func(entry string) bool {
		jars, _ := filepath.Glob(entry + "postgresql*.jar")
		return strings.HasSuffix(entry, "/*") && len(jars) > 0
	})}

	failed := make(chan error)
	for _, port := range []int{config.SQLPort, config.ManagerPort} {
		listener, err := net.Listen("tcp", fmt.Sprint(":", port))
		if err != nil {
			return err
		}
		go func() { failed <- p.serve(listener, port == config.ManagerPort) }()
	}
	log.Print("the stand-in for Mycat has started")
	return <-failed
}

func parseArgs(args []string) (classPath []string, home string, _ error) {
	options := len(args) - 3
	if options < 0 || args[options] != "-cp" || args[options+2] != mainClass {
		return nil, "", errors.New("usage: java [OPTION]... -cp PATH " + mainClass)
	}
	for _, arg := range args[:options] {
		if !option.MatchString(arg) {
			return nil, "", fmt.Errorf("unrecognized option: %s", arg)
		}
		if dir, ok := strings.CutPrefix(arg, "-DMYCAT_HOME="); ok {
			home = dir
		}
	}
	if home == "" {
		return nil, "", errors.New("MYCAT_HOME is not set")
	}
	return filepath.SplitList(args[options+1]), home, nil
}

package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const mainClass = "org.apache.shardingsphere.proxy.Bootstrap"

// startScript gives the arguments with which bin/start.sh runs Java.
func startScript(r release, script string, args []string) ([]string, error) {
	if os.Getenv("IS_DOCKER") == "" {
		return nil, notPlayed("a start in the background, without IS_DOCKER")
	}
	home, err := filepath.Abs(filepath.Join(filepath.Dir(script), ".."))
	if err != nil {
		return nil, err
	}
	options := strings.Fields(os.Getenv("CGROUP_MEM_OPTS"))
	if i := slices.IndexFunc(args, func(arg string) bool { return arg == "-g" || arg == "--agent" }); i >= 0 {
		args = slices.Delete(args, i, i+1)
		// The script goes on without an agent unless it finds just one, and 5.3 drops it in a container.
		if jars, _ := filepath.Glob(home + "/agent/shardingsphere-agent*"); len(jars) == 1 && r >= v550 {
			options = append(options, "-javaagent:"+jars[0])
		}
	}
	flags := flag.NewFlagSet("start.sh", flag.ContinueOnError)
	port, conf := flags.String("p", "-1", "port"), flags.String("c", home+"/conf", "configuration folder")
	addresses, force := flags.String("a", "0.0.0.0", "addresses"), flags.Bool("f", false, "force")
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], "-"):
		err = flags.Parse(args)
	case len(args) == 1:
		*port = args[0]
	case len(args) == 2:
		*port, *conf = args[0], args[1]
	}
	classPath := fmt.Sprintf("%s:.:%s/lib/*:%[2]s/ext-lib/*", *conf, home)
	return append(options, "-classpath", classPath, mainClass, *port, *conf, *addresses, strconv.FormatBool(*force)), err
}

// java is what a command line asks of the virtual machine and of the main class.
type java struct {
	classPath      []string
	agent, logback string
	port, conf     string // port is empty if the configuration decides
	addresses      []string
}

// javaOption matches the options of Java 17 and 21 that the stand-in has been taught and may ignore.
var javaOption = regexp.MustCompile(`^-(server|D.+|X(mx|ms|mn|ss)\d+[kKmMgG]?|Xshare:(auto|off)|XX:(` +
	`(Initial|Min|Max)RAMPercentage=\d+(\.\d+)?|(MaxRAM|MaxDirectMemorySize|MaxMetaspaceSize|ReservedCodeCacheSize)=\d+[kKmMgG]?|` +
	`(ActiveProcessorCount|TieredStopAtLevel|AutoBoxCacheMax)=\d+|` +
	`[+-](Use(Serial|Parallel|G1)GC|UsePerfData|UseContainerSupport|ExitOnOutOfMemoryError|DisableExplicitGC)))$`)

func parseJava(args []string) (java, error) {
	vm := java{conf: "/conf", addresses: []string{"0.0.0.0"}}
	args = slices.Concat(strings.Fields(os.Getenv("JAVA_TOOL_OPTIONS")), strings.Fields(os.Getenv("JDK_JAVA_OPTIONS")), args)
	for ; len(args) > 1 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if jar, ok := strings.CutPrefix(args[0], "-javaagent:"); ok {
			vm.agent = jar
		} else if file, ok := strings.CutPrefix(args[0], "-Dlogback.configurationFile="); ok {
			vm.logback = file
		} else if args[0] == "-cp" || args[0] == "-classpath" {
			vm.classPath, args = filepath.SplitList(args[1]), args[1:]
		} else if !javaOption.MatchString(args[0]) {
			return vm, notPlayed("the Java option " + args[0])
		}
	}
	if len(args) == 0 || args[0] != mainClass || !vm.hasJar("shardingsphere-proxy-bootstrap") {
		return vm, errors.New("could not find or load main class " + mainClass)
	}
	if len(args) > 1 {
		if port, err := strconv.Atoi(args[1]); err != nil {
			return vm, fmt.Errorf("java.lang.IllegalArgumentException: Invalid port `%s`", args[1])
		} else if port >= 0 {
			vm.port = args[1]
		}
	}
	if len(args) > 2 {
		vm.conf = filepath.Join("/", args[2])
	}
	if len(args) > 3 {
		vm.addresses = strings.Split(args[3], ",")
	}
	if slices.ContainsFunc(vm.addresses, func(address string) bool { return net.ParseIP(address) == nil }) {
		return vm, notPlayed("a Unix socket")
	}
	vm.logback = cmp.Or(vm.logback, vm.find("logback.xml"))
	return vm, nil
}

// find gives the first file of that name in a folder of the class path, or nothing.
func (vm java) find(name string) string {
	for _, entry := range vm.classPath {
		if path := filepath.Join(entry, name); exists(path) {
			return path
		}
	}
	return ""
}

// hasJar goes by file names alone.
func (vm java) hasJar(artifact string) bool {
	return slices.ContainsFunc(vm.classPath, func(entry string) bool {
		files, _ := filepath.Glob(entry)
		return slices.ContainsFunc(files, func(file string) bool {
			return strings.HasPrefix(filepath.Base(file), artifact) && strings.HasSuffix(file, ".jar")
		})
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dbwright/dbwright/internal/httpserver"
	"github.com/dbwright/dbwright/internal/mycatpod"
	"github.com/dbwright/dbwright/internal/naming"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
)

// leafGrace is how long a leaf that is down holds up the start of a proxy.
const leafGrace = 30 * time.Second

// newMycatCommand returns what Mycat's pods run. The controller writes these command lines.
func newMycatCommand() *cobra.Command {
	command := &cobra.Command{Use: "mycat", Hidden: true}
	add := func(name string, run func(context.Context) error) {
		command.AddCommand(&cobra.Command{Use: name, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
			return run(untilSignal(command.Context()))
		}})
	}
	add(naming.MycatAwaitContainer, func(ctx context.Context) error {
		return mycatpod.AwaitPrimaries(ctx, strings.Split(os.Getenv(mycat.PrimariesVariable), ","), leafGrace)
	})
	add(naming.MycatProbeContainer, serveProbes)
	return command
}

func serveProbes(ctx context.Context) error {
	probes, err := mycatpod.Probes(fmt.Sprint("127.0.0.1:", mycat.SQLPort), os.Getenv(mycat.PasswordVariable))
	if err != nil {
		return err
	}
	server := httpserver.New(fmt.Sprint(":", mycat.ProbePort), probes)
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

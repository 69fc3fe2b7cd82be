package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/dbwright/dbwright/internal/download"
)

// downloadTimeout hands a stalled download back to the kubelet, which tries again.
const downloadTimeout = 10 * time.Minute

// newDownloadCommand returns what the init containers of proxies run. The controller writes these command lines.
func newDownloadCommand() *cobra.Command {
	var checksum, suffix, file, folder string
	fetch := func(ctx context.Context, address string) (err error) {
		if checksum == "" {
			if checksum, err = download.PublishedChecksum(ctx, address, suffix); err != nil {
				return err
			}
		}
		if folder != "" {
			return download.Archive(ctx, address, checksum, folder)
		}
		return download.File(ctx, address, checksum, file)
	}
	command := &cobra.Command{Use: "download URL", Hidden: true, Args: cobra.ExactArgs(1), Run: func(command *cobra.Command, args []string) {
		ctx, cancel := context.WithTimeout(untilSignal(command.Context()), downloadTimeout)
		defer cancel()
		cobra.CheckErr(fetch(ctx, args[0])) // The status quotes this line, so it must not hold the time, as a log's does.
	}}
	flags := command.Flags()
	flags.StringVar(&checksum, "checksum", "", "The file's checksum.")
	flags.StringVar(&suffix, "checksum-suffix", "", "What to add to the URL for the checksum instead.")
	flags.StringVar(&file, "to", "", "Where to store the file.")
	flags.StringVar(&folder, "unpack-to", "", "Where to unpack it instead.")
	command.MarkFlagsOneRequired("checksum", "checksum-suffix")
	command.MarkFlagsOneRequired("to", "unpack-to")
	return command
}

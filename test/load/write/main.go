// Command write commits rows until its input ends or it is signalled. It then prints the longest outage
// and the number of acknowledged commits that were lost, and fails unless that is 0.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/dbwright/dbwright/test/load"
)

const patience = time.Minute

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: write URI")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "write:", err)
		os.Exit(1)
	}
}

func run(uri string) error {
	writing, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	l := load.Start(uri, 1)
	defer l.Stop()
	if err := awaitCommit(writing, l); err != nil {
		return err
	}
	fmt.Println("Committing one row after another")
	<-writing.Done()
	stop() // A second signal ends the program.

	// An outage that is under way counts in full.
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := awaitCommit(ctx, l); err != nil {
		return err
	}
	result := l.Stop()
	lost, err := result.Lost(ctx, uri)
	if err != nil {
		return err
	}
	fmt.Printf("Commits:         %d\nLongest outage:  %.2f s\nLost commits:    %d\n", len(result.Commits), result.LongestGap().Length().Seconds(), len(lost))
	if len(lost) > 0 {
		return fmt.Errorf("commits were lost, beginning with id %d", lost[0])
	}
	return nil
}

func awaitCommit(ctx context.Context, l *load.Load) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if err := l.CommittedSince(began); err == nil || ctx.Err() != nil {
			return err
		}
	}
}

package proc

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRunGivesEveryLineAndTheStatus(t *testing.T) {
	var lines []string
	err := Run(t.Context(), func(line string) { lines = append(lines, line) }, "sh", "-c", "printf '%05000d\\n' 0; echo last >&2; exit 3")
	if want := []string{strings.Repeat("0", maxLine), "last"}; !slices.Equal(lines, want) || fmt.Sprint(err) != "exit status 3" {
		t.Errorf("got %d lines and %v", len(lines), err)
	}
}

func TestRunEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Run(ctx, func(string) { cancel() }, "sh", "-c", "echo started; sleep 3600"); fmt.Sprint(err) != "signal: killed" {
		t.Errorf("got %v", err)
	}
}

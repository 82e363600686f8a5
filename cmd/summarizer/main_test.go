package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"summarizer": main})
}

// TestScript runs the transcripts. There, `status N ARGS...` runs summarizer and wants that exit status.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
	})
}

func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("summarizer", args[1:]...)); ok {
		got = strconv.Itoa(exit.ExitCode())
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := rootCommand()
	addCompletion(root)
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		if queue[0].Example == "" {
			t.Errorf("%s has none", queue[0].CommandPath())
		}
	}
}

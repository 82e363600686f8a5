package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestNoCommandPrintsAControlCharacter(t *testing.T) {
	t.Chdir(t.TempDir())
	const marks = "\x1b\u009b\u202e\u2066\x7f"
	name, text := "a"+marks+".md", "The ferry "+marks+" runs from six until midnight on every day of the week."
	request := `{"source":"s","session":{"key":"k","recap":` + testkit.JSON(text) + `}}`
	if err := cmp.Or(os.WriteFile(name, []byte(text), 0o666), os.WriteFile(name+".yaml", agent.Manifest(), 0o666), os.WriteFile("r.json", []byte(request), 0o666)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"summarize", name}, {"ask", "ferry", name}, {"compose", name}, {"digest", "r.json"},
		{"manifest", "validate", name, name + ".yaml", name + ".gone"}, {"summarize", "--" + marks},
	} {
		for _, args := range [][]string{args, append(args, "--json")} {
			var stdout, stderr strings.Builder
			run(t.Context(), args, nil, &stdout, &stderr)
			if all := stdout.String() + stderr.String(); strings.ContainsAny(all, marks) || !strings.Contains(all, `\u202e`) {
				t.Errorf("%q prints %q", args, all)
			}
			if first, _, _ := strings.Cut(stdout.String(), "\n"); slices.Contains(args, "--json") && first != "" && !json.Valid([]byte(first)) {
				t.Errorf("%q prints %q, which is not JSON", args, first)
			}
		}
	}
}

func TestTwoRunsOfComposeAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	const records = 100
	leftOver := "." + rand.Text() + ".tmp"
	err := cmp.Or(os.WriteFile(leftOver, nil, 0o666), os.WriteFile(".mine.tmp", nil, 0o666))
	for i := range records {
		err = cmp.Or(err, os.WriteFile(fmt.Sprint(i, ".md"), []byte("Text.\n"), 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	var added [2]strings.Builder
	for i := range added {
		runs.Go(func() {
			var stderr strings.Builder
			if status := run(t.Context(), []string{"compose", ".", "--write"}, nil, &added[i], &stderr); status != 0 {
				t.Errorf("exit status %d: %s", status, &stderr)
			}
		})
	}
	runs.Wait()
	temporary, _ := filepath.Glob(".*.tmp")
	if got := strings.Count(added[0].String()+added[1].String(), "\n"); got != records || !slices.Equal(temporary, []string{".mine.tmp"}) {
		t.Errorf("%d summaries were added and %q are left, want %d and .mine.tmp", got, temporary, records)
	}
}

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// TestFilesLoseNoWords has a file for each kind of input whose words a reader could lose or change.
func TestFilesLoseNoWords(t *testing.T) {
	cases, err := os.ReadFile("testdata/cases/files.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		c := testkit.Decode[struct {
			File              string
			Flags, Has, Lacks []string
			HasOne            []string `json:"has_one"`
		}](t, line)
		t.Run(c.File, func(t *testing.T) {
			if filepath.Ext(c.File) == ".pdf" {
				testkit.Require(t, tool.PDFToText)
			}
			if c.Flags == nil {
				c.Flags = []string{"--max-words", "1000"}
			}
			var out, complaint strings.Builder
			status := run(t.Context(), append([]string{"summarize", filepath.Join("testdata/cases/files", c.File)}, c.Flags...), nil, &out, &complaint)
			has := func(part string) bool { return strings.Contains(out.String(), part) }
			lacks := func(part string) bool { return !has(part) }
			if status != 0 || slices.ContainsFunc(c.Has, lacks) || slices.ContainsFunc(c.Lacks, has) || c.HasOne != nil && !slices.ContainsFunc(c.HasOne, has) {
				t.Errorf("got status %d and %s%s", status, &out, &complaint)
			}
		})
	}
}

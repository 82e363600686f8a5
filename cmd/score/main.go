// Command score measures the summariser on a corpus: the quality of its summaries,
// its sentence boundaries, its language detection and its answers to queries.
//
// Usage:
//
//	go run ./cmd/score DIR
//
// DIR holds JSON Lines files. Each sentences-*.jsonl has one {"lang", "sentences"} a line,
// each ask-*.jsonl and focus-*.jsonl one {"id", "lang", "text", "queries"}, and each other *.jsonl
// one {"id", "lang", "text", "references"}. A query is {"query", "answer"} or {"query", "references"}.
// Files whose names start with tech-, web- or passages- are skipped. An optional baselines.json gives other
// programs' scores: {"summaries": {SET: {"lexrank": N}}, "sentences": {LANG: N}, "tasks": {SET: {"BM25": N}}}.
package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"
)

func main() {
	if len(os.Args) != 2 || os.Args[1] == "-h" || os.Args[1] == "--help" {
		fmt.Fprintln(os.Stderr, "usage: score DIR")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "score:", err)
		os.Exit(1)
	}
}

func run(dir string, stdout io.Writer) error {
	c, err := readCorpus(dir)
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(stdout, 10, 0, 2, ' ', 0)
	for _, report := range []func(io.Writer, *corpus) error{reportSummaries, reportBoundaries, reportDetection, reportLeaning, reportAnswers, reportFocus} {
		if err := report(w, c); err != nil {
			return err
		}
	}
	return w.Flush()
}

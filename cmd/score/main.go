// Command score measures the summariser on a corpus: the quality of its summaries,
// its sentence boundaries and its language detection.
//
// Usage:
//
//	go run ./cmd/score DIR
//
// DIR holds JSON Lines files. Each sentences-*.jsonl has one {"lang", "sentences"} a line,
// and each other *.jsonl one {"id", "lang", "text", "references"}, but for those whose
// names start with ask-, focus-, tech- or web-, which are passed over. An optional baselines.json
// gives other programs' scores: {"summaries": {SET: {"lexrank": N}}, "sentences": {LANG: N}}.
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
	for _, report := range []func(io.Writer, *corpus) error{reportSummaries, reportBoundaries, reportDetection, reportLeaning} {
		if err := report(w, c); err != nil {
			return err
		}
	}
	return w.Flush()
}

//go:build fit

package summarize

import (
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// This file is only for the program that fits the weights. It is no part of the package's API.

// These are the ranker's types.
type (
	Trial       = rank.Trial
	Weights     = rank.Weights
	Observation = rank.Observation
)

// Try is [Summarize] with other weights.
func Try(text string, opts Options, trial Trial) (Result, error) {
	d, err := readDocument(text, read.Options{Format: opts.Format, Language: opts.Language})
	if err != nil {
		return Result{}, err
	}
	defer d.release()
	d.ranker.Trial = &trial
	defer func() { d.ranker.Trial = nil }()
	return d.summarize(opts.Format, opts)
}

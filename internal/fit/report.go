//go:build fit

package main

import (
	"fmt"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/fit/corpus"
)

// A share is a mean that is being taken.
type share struct{ sum, count float64 }

func (s *share) add(value float64) { s.sum, s.count = s.sum+value, s.count+1 }

func (s *share) addIf(holds bool) {
	if s.count++; holds {
		s.sum++
	}
}

func (s share) String() string { return fmt.Sprintf("%.1f%%", 100*s.sum/s.count) }

// report prints the scores of each set, whose examples must be together.
func report(examples []*example, weightsFor func(*example) *summarize.Weights) error {
	var score, subject, noise share
	for i, e := range examples {
		result, err := summarize.Try(e.text, e.options, summarize.Trial{Weights: weightsFor(e)})
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
		if e.labels == nil {
			score.add(corpus.WordsOf(result.Summary).Rouge(e.references))
		} else {
			bare := corpus.Bare(result.Summary)
			score.add(e.labels.Coverage(bare))
			subject.addIf(e.labels.Points[0].Any.In(bare))
			noise.addIf(e.labels.Noise.In(bare))
			if *verbose {
				printMisses(e.labels, result.Summary)

			}
		}
		switch {
		case i+1 < len(examples) && examples[i+1].set == e.set:
			continue
		case e.labels == nil:
			fmt.Printf("%s: ROUGE %v\n", e.set, score)
		default:
			fmt.Printf("%s: points %v, names the subject %v, has boilerplate %v\n", e.set, score, subject, noise)
		}
		score, subject, noise = share{}, share{}, share{}
	}
	return nil
}

func printMisses(labels *corpus.Labelled, summary string) {
	bare := corpus.Bare(summary)
	fmt.Printf("%s %.0f\n  %s\n", labels.File, 100*labels.Coverage(bare), summary)
	for _, point := range labels.Points {
		if !point.Any.In(bare) {
			fmt.Println("  lacks:", point.What)
		}
	}
	if labels.Noise.In(bare) {
		fmt.Println("  has boilerplate")
	}
}

//go:build fit

package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/fit/corpus"
	"github.com/unikernel-fabric/summarizer/internal/fit/regress"
)

const rankFolder = "core/summarize/internal/rank/"

const (
	// A weight is pulled towards zero, and more so if it is for a kind of text of which there are few.
	commonPenalty, rareKindPenalty = 0.4, 4
	// aversion is what a sentence of boilerplate costs, where all of a document's points are worth 1.
	aversion = 0.5
	// setWeight is how many labelled documents a file of reference summaries counts as.
	setWeight = 150
	// budgetWords is about what a budget of 100 words has left after the title.
	budgetWords = 92
)

// commonKinds are the kinds of text that most examples are of.
var commonKinds = []string{"anyText", "flatText", "shortFlatText", "ideographic", "talk", "queried"}

// An example is a document, with what it teaches and how a summary of it is judged.
type example struct {
	set, name, owner string
	text             string
	options          summarize.Options
	choice           regress.Choice
	labels           *corpus.Labelled // nil if it has references instead
	references       []corpus.Words
}

// observe fills in the features of the example's sentences, and returns the sentences.
func (e *example) observe() (sentences []string, err error) {
	_, err = summarize.Try(e.text, e.options, summarize.Trial{
		Weights: new(summarize.Weights),
		Observe: func(o summarize.Observation) {
			c := &e.choice
			sentences, c.Rows, c.Costs, c.Kinds = append(sentences, o.Sentence), append(c.Rows, o.Features[:]), append(c.Costs, float64(o.Words)), o.Kinds[:]
		},
	})
	e.choice.Budget = budgetWords
	return sentences, err
}

// labelledExamples makes a goal of each point. Any sentence that holds the point meets it.
func labelledExamples(dir string) (examples []*example, err error) {
	labels, err := corpus.ReadFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, l := range labels {
		e := &example{set: dir, name: l.File, owner: l.Owner(), text: l.Text, options: summarize.Options{Format: l.Format}, labels: l}
		sentences, err := e.observe()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.File, err)
		}
		for i := range sentences {
			sentences[i] = corpus.Bare(sentences[i])
		}
		total := 0.0
		for _, point := range l.Points {
			total += point.Weight
		}
		for _, point := range l.Points {
			rows := rowsWith(point.Any, sentences)
			if rows != nil {
				e.choice.Goals = append(e.choice.Goals, regress.Goal{Weight: point.Weight / total, Rows: rows})
			}
		}
		for _, i := range rowsWith(l.Noise, sentences) {
			e.choice.Goals = append(e.choice.Goals, regress.Goal{Weight: -aversion, Rows: []int{i}})
		}
		examples = append(examples, e)
	}
	return examples, nil
}

func rowsWith(quotes corpus.Quotes, sentences []string) (rows []int) {
	for i, sentence := range sentences {
		if quotes.In(sentence) {
			rows = append(rows, i)
		}
	}
	return rows
}

// summarisedExamples reads a file of texts and their summaries.
func summarisedExamples(path string) (examples []*example, err error) {
	texts, err := corpus.ReadLines[corpus.Summarised](path)
	if err != nil {
		return nil, err
	}
	for _, t := range texts {
		if t.Queries == nil {
			t.Queries = []corpus.Query{{References: t.References}}
		}
		for _, q := range t.Queries {
			options := summarize.Options{Format: cmp.Or(summarize.Format(t.Format), summarize.Auto), Query: q.Query}
			e := &example{set: filepath.Base(path), name: t.ID, owner: t.ID, text: t.Text, options: options}
			if err := e.aimAt(q.References, setWeight/float64(len(texts)*len(t.Queries))); err != nil {
				return nil, fmt.Errorf("%s: %w", t.ID, err)
			}
			examples = append(examples, e)
		}
	}
	return examples, nil
}

// aimAt makes a goal of each word and pair of words in the references, so that the goals add up to about ROUGE times the weight.
func (e *example) aimAt(references []string, weight float64) error {
	sentences, err := e.observe()
	var words []corpus.Words
	for _, sentence := range sentences {
		words = append(words, corpus.WordsOf(sentence))
	}
	for _, text := range references {
		reference := corpus.WordsOf(text)
		e.references = append(e.references, reference)
		each := weight / float64(len(references)*(len(reference)+summarize.DefaultMaxWords))
		for _, rows := range reference.Holders(words) {
			e.choice.Goals = append(e.choice.Goals, regress.Goal{Weight: each, Rows: rows})
		}
	}
	return err
}

// fitWeights returns the weights that suit some examples best, rounded as they are written.
func fitWeights(examples []*example, kinds []string) *summarize.Weights {
	var weights summarize.Weights
	var choices []*regress.Choice
	for _, e := range examples {
		if len(e.choice.Rows) > 0 {
			choices = append(choices, &e.choice)
		}
	}
	var penalties []float64
	for range weights {
		for _, kind := range kinds {
			if slices.Contains(commonKinds, kind) {
				penalties = append(penalties, commonPenalty)
			} else {
				penalties = append(penalties, rareKindPenalty)
			}
		}
	}
	for i, w := range regress.Minimize(regress.ChoiceLoss(choices), penalties) {
		weights[i/len(weights[0])][i%len(weights[0])] = float32(math.Round(w*100) / 100)
	}
	return &weights
}

// fitSummaries prints the cross-validated scores, and writes the weights that are fitted to all the examples.
func fitSummaries(paths []string) error {
	var examples []*example
	for _, path := range paths {
		read := labelledExamples
		if isLines(path) {
			read = summarisedExamples
		}
		more, err := read(path)
		if err != nil {
			return err
		}
		examples = append(examples, more...)
	}
	features, featuresErr := constantNames(rankFolder+"feature.go", "feature")
	kinds, kindsErr := constantNames(rankFolder+"feature.go", "kind")
	if err := cmp.Or(featuresErr, kindsErr); err != nil {
		return err
	}
	var fitted [folds + 1]*summarize.Weights // The last leaves no fold out.
	var fits sync.WaitGroup
	for fold := range fitted {
		fits.Go(func() {
			others := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return foldOf(e.owner) == fold })
			fitted[fold] = fitWeights(others, kinds)
		})
	}
	fits.Wait()
	if err := report(examples, func(e *example) *summarize.Weights { return fitted[foldOf(e.owner)] }); err != nil {
		return err
	}
	comment := "A weight of 1 doubles a sentence's worth. The columns are the kinds of text:\n// " + strings.Join(kinds, ", ") + "."
	return writeTable(rankFolder+"weights.go", "rank", comment, "var weights = Weights", features, func(i int) string {
		return "{" + numbers(fitted[folds][i][:]...) + "}"
	})
}

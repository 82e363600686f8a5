//go:build fit

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/fit/corpus"
	"github.com/unikernel-fabric/summarizer/internal/fit/regress"
)

const askFolder = "core/ask/"

const (
	signPenalty = 0.05
	// foundShare is the share of a folder's right answers that are to be found. A higher one would let more wrong answers pass.
	foundShare = 0.75
)

// An attempt is a question that has been put to some documents. Its case is so if the passages hold the answer.
type attempt struct {
	regress.Case
	owner                            string
	isPossible, hasAnswer, isOfWhole bool
}

func try(question corpus.Question, about *corpus.Labelled, documents []*corpus.Labelled) (a attempt, err error) {
	search, err := ask.NewSearch(question.Question, ask.Options{})
	if err != nil {
		return a, err
	}
	for _, d := range documents {
		scanned, err := search.Scan(ask.Document{Name: d.File, Text: d.Text, Format: d.Format})
		if err != nil {
			return a, fmt.Errorf("%s: %w", d.File, err)
		}
		search.Add(scanned)
	}
	a = attempt{owner: about.Owner(), hasAnswer: question.Any != nil, isOfWhole: len(documents) > 1}
	a.IsSo = slices.ContainsFunc(search.Result().Passages, func(p ask.Passage) bool {
		return p.Document == about.File && question.Any.In(corpus.Bare(strings.Join(p.Headings, " ")+p.Text))
	})
	a.Features, a.isPossible = search.Signs()
	return a, nil
}

// tryAll puts each question to the whole folder, to its own document alone, and to another document alone.
func tryAll(folder []*corpus.Labelled) ([]attempt, error) {
	attempts, errs := make([][]attempt, len(folder)), make([]error, len(folder))
	var trying sync.WaitGroup
	for i, l := range folder {
		trying.Go(func() {
			for _, question := range append(l.Questions, corpus.Question{Question: l.Absent}) {
				for _, documents := range [][]*corpus.Labelled{folder, {l}, {folder[(i+len(folder)/2)%len(folder)]}} {
					a, err := try(question, l, documents)
					attempts[i], errs[i] = append(attempts[i], a), cmp.Or(errs[i], err)
				}
			}
		})
	}
	trying.Wait()
	return slices.Concat(attempts...), cmp.Or(errs...)
}

// fitSigns returns weights by which a score above zero means found. The first weight is the constant.
func fitSigns(attempts []attempt) []float64 {
	var cases []regress.Case
	for _, a := range attempts {
		if a.isPossible {
			cases = append(cases, a.Case)
		}
	}
	weights := regress.Minimize(regress.LogisticLoss(cases), slices.Repeat([]float64{signPenalty}, len(attempts[0].Features)))
	var scores []float64
	right := 0.0
	for _, a := range attempts {
		if a.isOfWhole && a.IsSo {
			if right++; a.isPossible {
				scores = append(scores, a.Score(weights))
			}
		}
	}
	if slices.Sort(scores); len(scores) > 0 {
		weights[0] -= scores[max(len(scores)-int(math.Ceil(foundShare*right)), 0)]
	}
	return weights
}

// fitFound prints how the questions of some labelled folders fare, cross-validated, and writes the weights that are fitted to them all.
func fitFound(dirs []string) error {
	var attempts []attempt
	for _, dir := range dirs {
		folder, err := corpus.ReadFolder(dir)
		if err != nil {
			return err
		}
		more, err := tryAll(folder)
		if err != nil {
			return err
		}
		attempts = append(attempts, more...)
	}
	names, err := constantNames(askFolder+"found.go", "sign")
	if err != nil || len(attempts) == 0 {
		return err
	}
	reportFound(attempts)
	weights := fitSigns(attempts)
	return writeTable(askFolder+"weights.go", "ask", "An answer is found if its signs, times these weights, add up to more than zero.", "var foundWeights = signs", names,
		func(i int) string { return numbers(float32(weights[i])) })
}

func reportFound(attempts []attempt) {
	var answered, answeredIfFound, foundIfAnswered, flagged tally
	for fold := range folds {
		weights := fitSigns(slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return foldOf(a.owner) == fold }))
		for _, a := range attempts {
			if !a.isOfWhole || foldOf(a.owner) != fold {
				continue
			}
			isFound := a.isPossible && a.Score(weights) > 0
			answered.count(a.IsSo, a.hasAnswer)
			answeredIfFound.count(a.IsSo, a.hasAnswer && isFound)
			foundIfAnswered.count(isFound, a.IsSo)
			flagged.count(!isFound, !a.hasAnswer)
		}
	}
	fmt.Printf("questions: answered %v, answered when found %v, found when answered %v, unanswerable and flagged %v\n", answered, answeredIfFound, foundIfAnswered, flagged)
}

// A tally is how often something was so, of the times that it applied.
type tally struct{ so, all float64 }

func (t *tally) count(isSo, applies bool) {
	if applies {
		if t.all++; isSo {
			t.so++
		}
	}
}

func (t tally) String() string { return fmt.Sprintf("%.1f%%", 100*t.so/t.all) }

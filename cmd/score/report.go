package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

const (
	// budget is the length in words at which summaries are compared.
	budget = 100
	// minParagraphWords is the shortest paragraph whose language should be detectable.
	minParagraphWords = 30
)

var blankLine = regexp.MustCompile(`\n\s*\n`)

// A table prints rows of figures and then their means. An unknown figure is NaN, and is printed as "-".
type table struct {
	w    io.Writer
	sums []float64
	rows int
}

func newTable(w io.Writer, title string, columns ...string) *table {
	fmt.Fprintf(w, "%s\t%s\n", title, strings.Join(columns, "\t"))
	return &table{w: w, sums: make([]float64, len(columns))}
}

func (t *table) row(name string, figures ...float64) {
	fmt.Fprint(t.w, name)
	for i, x := range figures {
		if t.sums[i] += x; math.IsNaN(x) {
			fmt.Fprint(t.w, "\t-")
		} else {
			fmt.Fprintf(t.w, "\t%.2f", x)
		}
	}
	fmt.Fprintln(t.w)
	t.rows++
}

func (t *table) end() {
	means := make([]float64, len(t.sums))
	for i, sum := range t.sums {
		means[i] = sum / float64(t.rows)
	}
	t.row("mean", means...)
	fmt.Fprintln(t.w)
}

// known returns a peer's score, or NaN if baselines.json gives none.
func known(score float64) float64 {
	if score == 0 {
		return math.NaN()
	}
	return score
}

func reportSummaries(w io.Writer, c *corpus) error {
	t := newTable(w, "summaries", "words", "score", "lead", "lexrank")
	for _, s := range c.summaries {
		var words, score, lead float64
		for _, doc := range s.records {
			if len(doc.References) == 0 {
				return fmt.Errorf("%s: %s: no references", s.name, doc.ID)
			}
			result, err := summarize.Summarize(doc.Text, summarize.Options{MaxWords: budget, Format: summarize.Auto})
			whole, errWhole := summarize.Summarize(doc.Text, summarize.Options{MaxWords: math.MaxInt})
			if err != nil || errWhole != nil {
				return fmt.Errorf("%s: %s: %w", s.name, doc.ID, err)
			}
			words += float64(countWords(result.Summary))
			score += rouge(result.Summary, doc.References)
			lead += rouge(firstSentences(whole), doc.References)
		}
		n := float64(len(s.records))
		t.row(s.name, words/n, score/n, lead/n, known(c.peers.Summaries[s.name].LexRank))
	}
	t.end()
	return nil
}

// firstSentences returns the baseline summary, which takes each sentence that still fits, from the start of the text.
func firstSentences(whole summarize.Result) string {
	var taken []string
	room := budget
	for s := range whole.Sentences() {
		if words := countWords(s.Text); words <= room {
			taken, room = append(taken, s.Text), room-words
		}
	}
	return strings.Join(taken, " ")
}

func reportBoundaries(w io.Writer, c *corpus) error {
	t := newTable(w, "sentences", "F1", "best peer")
	for _, s := range c.sentences {
		var hits, found, wanted int
		for i, p := range s.records {
			got, want, err := boundaries(p)
			if err != nil {
				return fmt.Errorf("sentences-%s: record %d: %w", s.name, i+1, err)
			}
			for end := range got {
				if want[end] {
					hits++
				}
			}
			found, wanted = found+len(got), wanted+len(want)
		}
		t.row(s.name, 100*f1(hits, found, wanted), known(c.peers.Sentences[s.name]))
	}
	t.end()
	return nil
}

// boundaries joins the sentences of p, and returns the offsets at which the summariser ends a sentence,
// and the true offsets. Neither set includes the end of the text.
func boundaries(p passage) (got, want map[int]bool, err error) {
	gap := " "
	if p.Lang == "zh" || p.Lang == "ja" {
		gap = ""
	}
	// A text that fits the budget comes back whole, so its sentences are the split.
	result, err := summarize.Summarize(strings.Join(p.Sentences, gap), summarize.Options{MaxWords: math.MaxInt, Language: p.Lang})
	if err != nil {
		return nil, nil, err
	}
	got, want = map[int]bool{}, map[int]bool{}
	for s := range result.Sentences() {
		got[s.End] = true
	}
	end := -len(gap)
	for _, s := range p.Sentences {
		end += len(gap) + utf8.RuneCountInString(s)
		want[end] = true
	}
	delete(got, end)
	delete(want, end)
	return got, want, nil
}

// A tally counts texts whose language was detected correctly, and with no warning.
type tally struct{ right, all int }

func (t *tally) detect(text, want string) error {
	result, err := summarize.Summarize(text, summarize.Options{MaxWords: math.MaxInt})
	if errors.Is(err, summarize.ErrTooShort) {
		return nil
	}
	if t.all++; result.Language == want && result.Warning == "" {
		t.right++
	}
	return err
}

func (t tally) print(w io.Writer, name string) {
	if t.all > 0 {
		fmt.Fprintf(w, "%s\t%d\t%d\t%.2f\n", name, t.right, t.all, 100*float64(t.right)/float64(t.all))
	}
}

func reportDetection(w io.Writer, c *corpus) error {
	var documents, paragraphs, passages tally
	var errs []error
	for _, s := range c.summaries {
		for _, doc := range s.records {
			errs = append(errs, documents.detect(doc.Text, doc.Lang))
			for _, paragraph := range blankLine.Split(doc.Text, -1) {
				if countWords(paragraph) >= minParagraphWords {
					errs = append(errs, paragraphs.detect(paragraph, doc.Lang))
				}
			}
		}
	}
	for _, s := range c.sentences {
		for _, p := range s.records {
			errs = append(errs, passages.detect(strings.Join(p.Sentences, " "), p.Lang))
		}
	}
	fmt.Fprintln(w, "detection\tright\tof\t%")
	documents.print(w, "documents")
	paragraphs.print(w, "paragraphs")
	passages.print(w, "passages")
	return errors.Join(errs...)
}

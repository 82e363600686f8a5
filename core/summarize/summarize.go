// Package summarize condenses a text by choosing its most representative sentences.
package summarize

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The budget, in words.
const (
	DefaultMaxWords = 100
	MinMaxWords     = 5
)

// minTextWords is the shortest text worth summarising.
const minTextWords = 10

// The errors that Summarize returns.
var (
	ErrTooShort    = errors.New("text too short to summarise")
	ErrInvalidText = errors.New("text is not valid UTF-8")
	ErrLanguageTag = errors.New(`language is not a BCP-47 tag such as "en" or "pt-BR"`)
)

// Options are the budget and the language.
type Options struct {
	MaxWords int
	Language string
}

// A Sentence is part of a summary, with its place in the input in code points.
type Sentence struct {
	Text       string
	Start, End int
}

// A Result is a summary.
type Result struct {
	Summary           string
	WordCount         int
	CompressionRatio  float64
	Language, Warning string

	sentences []Sentence
}

// Sentences yields the summary's sentences in order.
func (r Result) Sentences() iter.Seq[Sentence] { return slices.Values(r.sentences) }

// Languages lists the supported languages.
func Languages() []string { return []string{"en"} }

// Summarize returns the best-scoring sentences of text, in document order.
func Summarize(text string, opts Options) (Result, error) {
	if !utf8.ValidString(text) {
		return Result{}, ErrInvalidText
	}
	tag := strings.ToLower(strings.TrimSpace(opts.Language))
	if len(tag) > 64 || strings.Trim(tag, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return Result{}, ErrLanguageTag
	}
	words := strings.Fields(strings.ToLower(text))
	if len(words) < minTextWords {
		return Result{}, ErrTooShort
	}
	r := Result{Language: "en"}
	if tag != "" && !strings.HasPrefix(tag, "en") {
		r.Warning = `language "` + tag + `" is not supported; used "en"`
	}
	ranked := rank(split(text), words)
	budget := max(opts.MaxWords, MinMaxWords)
	for _, s := range ranked {
		if n := len(strings.Fields(s.Text)); r.WordCount+n <= budget {
			r.sentences, r.WordCount = append(r.sentences, s), r.WordCount+n
		}
	}
	if r.WordCount == 0 {
		s := ranked[0]
		s.Text = strings.Join(strings.Fields(s.Text)[:budget], " ") + "…"
		s.End = s.Start + utf8.RuneCountInString(s.Text) - 1
		r.sentences, r.WordCount, r.Warning = []Sentence{s}, budget, "no sentence fits; the best one was cut"
	}
	slices.SortFunc(r.sentences, func(a, b Sentence) int { return a.Start - b.Start })
	var texts []string
	for _, s := range r.sentences {
		texts = append(texts, s.Text)
	}
	r.Summary = strings.Join(texts, " ")
	r.CompressionRatio = math.Round(1e6*float64(r.WordCount)/float64(len(words))) / 1e6
	return r, nil
}

func rank(sentences []Sentence, words []string) []Sentence {
	counts, scores := map[string]int{}, map[string]int{}
	for _, w := range words {
		counts[w]++
	}
	sentences = slices.DeleteFunc(sentences, func(s Sentence) bool {
		_, repeat := scores[s.Text]
		scores[s.Text] = 0
		for w := range strings.FieldsSeq(strings.ToLower(s.Text)) {
			scores[s.Text] += counts[w]
		}
		return repeat
	})
	slices.SortStableFunc(sentences, func(a, b Sentence) int { return cmp.Compare(scores[b.Text], scores[a.Text]) })
	return sentences
}

func split(text string) (sentences []Sentence) {
	runes, start := []rune(text), -1
	for i, r := range runes {
		if unicode.IsSpace(r) {
			continue
		}
		if start < 0 {
			start = i
		}
		ends := strings.ContainsRune(".!?", r) && i+1 < len(runes) && unicode.IsSpace(runes[i+1])
		if ends || !slices.ContainsFunc(runes[i+1:], func(r rune) bool { return !unicode.IsSpace(r) }) {
			sentences = append(sentences, Sentence{strings.Join(strings.Fields(string(runes[start:i+1])), " "), start, i + 1})
			start = -1
		}
	}
	return sentences
}

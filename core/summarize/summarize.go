// Package summarize condenses a text by choosing its most representative sentences.
//
// It needs no model: sentences are scored by the frequency of their words and word pairs.
// The same input gives the same bytes on every machine, in time and memory that grow
// with the length of the text and no faster. docs/method.md explains the method.
package summarize

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

const (
	// minTextWords is the shortest text worth summarising.
	minTextWords = 10
	// maxTextBytes lets offsets be kept in 32 bits.
	maxTextBytes = math.MaxInt32 / 2

	byteOrderMark = "\uFEFF"
)

// The errors that [Summarize] returns.
var (
	ErrTooShort    = errors.New("text too short to summarise")
	ErrInvalidText = errors.New("text is not valid UTF-8")
	ErrLanguageTag = errors.New(`language is not a BCP-47 tag such as "en" or "pt-BR"`)

	ErrFormat = errors.New("format is not one of auto, text, markdown, html, email, subtitles, transcript and pages")

	errTooLong = errors.New("text too long to summarise: the limit is 1 GiB")
)

// Languages returns the tags of the supported languages, sorted.
func Languages() []string { return lang.Supported() }

// Summarize returns whole sentences of text, in their order and none twice, within the budget.
// A text that fits comes back whole, less repeats. If no sentence fits, the best one is cut at a
// word and ends in "…". Code, table rows and rules are taken only from a text that has nothing else.
//
// With a query it returns the sentences that bear on that, and may cut one of the best matches to its part that matters.
//
// It returns [ErrTooShort] if text has fewer than ten words, [ErrInvalidText] if it is not UTF-8,
// and [ErrLanguageTag], [ErrFormat] or an [*OptionError] for its options. Words are counted in the text as it is read.
// An unsupported language is only a warning.
//
// It is safe for concurrent use, and keeps no reference to text or to the strings in opts.
func Summarize(text string, opts Options) (Result, error) {
	if err := opts.check(); err != nil {
		return Result{}, err
	}
	switch {
	case len(text) > maxTextBytes:
		return Result{}, errTooLong
	case !utf8.ValidString(text):
		return Result{}, ErrInvalidText
	}
	if opts.Format != Auto {
		return summarizeAs(cmp.Or(opts.Format, Text), text, opts)
	}
	result, err := summarizeAs(detectFormat(strings.TrimPrefix(text, byteOrderMark)), text, opts)
	if errors.Is(err, read.ErrTooDense) {
		return summarizeAs(Text, text, opts) // Nobody writes a document like that, so the sign was wrong.
	}
	return result, err
}

func summarizeAs(format Format, text string, opts Options) (Result, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	prose, err := readAs(format, body, opts.Decoder)
	if err != nil {
		return Result{}, err
	}
	doc := newDocument(body, prose)
	defer doc.release()
	rules, warning, err := chooseLanguage(doc.text, opts.Language)
	if err != nil {
		return Result{}, err
	}

	doc.rules, doc.countsChars = rules, opts.MaxChars > 0
	if err := doc.split(); err != nil {
		return Result{}, err
	}
	budget := doc.read(opts)
	if doc.words < minTextWords {
		return Result{}, ErrTooShort
	}
	if strings.TrimSpace(opts.Query) != "" && !doc.focus(opts.Query, budget) {
		warning = joinWarnings(warning, "the query shares nothing with the text, so this is the ordinary summary")
	}
	if !doc.distinct.Within(budget) {
		doc.shorten(budget)
	}
	if opts.Scores {
		doc.ranker.Rate(doc.text, rules)
	}
	result := doc.render()
	if doc.cut.made && doc.kept.Len() == 1 {
		warning = joinWarnings(warning, cutWarning(doc.query != nil, budget))
	}
	result.origin = utf8.RuneCountInString(text[:len(text)-len(body)])
	result.CompressionRatio = math.Round(float64(result.WordCount)*1e6/float64(doc.words)) / 1e6
	result.Language = rules.Tag
	result.Format = Formats()[slices.Index(Formats(), format)] // The caller's string is not kept.
	result.Warning = warning
	return result, nil
}

func joinWarnings(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}

// Package summarize condenses a text by choosing its most representative sentences.
//
// It needs no language model: sentences are scored by the frequency of their words, their place and their shape.
// The same input gives the same bytes on every machine, in time and memory that grow
// with the length of the text and no faster. docs/method.md explains the method.
package summarize

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// minTextWords is the shortest text worth summarising.
const minTextWords = 10

// The errors that [Summarize] returns.
var (
	ErrTooShort    = errors.New("text too short to summarise")
	ErrInvalidText = read.ErrInvalidText
	ErrLanguageTag = read.ErrLanguageTag
	ErrFormat      = read.ErrFormat
)

// Languages returns the tags of the supported languages, sorted.
func Languages() []string { return lang.Supported() }

// Summarize returns whole sentences of text, in their order, within the budget. No sentence comes twice,
// unless it introduces a second list or answers a second question. A text that fits comes back whole, without its repeats.
// A heading is left out if nothing under it is shown. If no sentence fits, the best sentence is cut at a word and ends in "…".
// In every format but [Text], a shortened summary starts with the document's title, and a document that is mostly tables is described.
// Otherwise code, table rows and horizontal rules are taken only from a text that has nothing else.
//
// With a query it returns the sentences that are relevant to the query, and may cut a long match down to the part around the query's words.
//
// It returns [ErrTooShort] if text has fewer than ten words, [ErrInvalidText] if it is not UTF-8,
// and [ErrLanguageTag], [ErrFormat] or an [*OptionError] for its options. Words are counted in the text as it is read.
// An unsupported language is only a warning.
//
// It is safe for concurrent use, and keeps no reference to text or to the strings in opts.
func Summarize(text string, opts Options) (Result, error) {
	if err := opts.Check(); err != nil {
		return Result{}, err
	}
	result, err := summarizeAs(opts.Format, text, opts)
	if errors.Is(err, read.ErrTooDense) && opts.Format == Auto {
		return summarizeAs(Text, text, opts) // No real document is that dense, so the format was guessed wrongly.
	}
	return result, err
}

// summarizeAs is Summarize for one format, with options that have been checked.
func summarizeAs(format Format, text string, opts Options) (Result, error) {
	d, err := readDocument(text, read.Options{Format: format, Language: opts.Language})
	if err != nil {
		return Result{}, err
	}
	defer d.release()
	return d.summarize(format, opts)
}

// summarize returns the summary of a document that was asked for in a format.
func (d *document) summarize(format Format, opts Options) (result Result, err error) {
	d.countsChars = opts.MaxChars > 0
	isData := strings.TrimSpace(opts.Query) == "" && d.isMostlyTables()
	d.countsAll = d.Format == read.Text || d.KeepsMarkup || isData || !d.hasEnoughProse()
	isDescribed := false
	if isData {
		result, isDescribed = d.describeIfLong(opts)
	}
	if !isDescribed {
		if result, err = d.extract(opts); err != nil {
			return Result{}, err
		}
	}
	warning := read.JoinWarnings(d.Unread, d.Warning)
	if format == Auto {
		warning = read.JoinWarnings(warning, d.guessWarning())
	}
	result.CompressionRatio = math.Round(float64(result.WordCount)*1e6/float64(d.words)) / 1e6
	result.Language, result.Format, result.Warning = d.Language.Tag, d.Format, read.JoinWarnings(warning, result.Warning)
	return result, nil
}

// extract returns the sentences that are chosen, with any warning about the choice.
func (d *document) extract(opts Options) (Result, error) {
	limit, err := d.findDistinct(opts)
	if err != nil {
		return Result{}, err
	}
	warning := ""
	if strings.TrimSpace(opts.Query) != "" && !d.focus(opts.Query, limit) {
		warning = "the query shares nothing with the text, so this is the ordinary summary"
	}
	if d.isShortened || !d.distinct.Within(limit) {
		d.shorten(limit)
	}
	leavesOut := d.isShortened || !d.countsAll
	if d.query == nil && d.HasHeadings && leavesOut { // With a query, a heading may be the best match.
		d.dropEmptyHeadings()
	}
	var scores rank.Scores
	if opts.Scores {
		scores = d.ranker.Rate(d.offered())
	}
	result := d.render(scores)
	if result.Warning = warning; d.cut.made && d.kept.Len() == d.titleSentences+1 {
		result.Warning = read.JoinWarnings(warning, cutWarning(d.query != nil, limit))
	}
	if d.query != nil && !d.countsAll {
		d.words = max(d.words, result.WordCount) // The matches may be in tables that are longer than all the prose.
	}
	return result, nil
}

// guessWarning returns a warning if [Auto] chose mail or a transcript, and that format left out over a third of the words.
func (d *document) guessWarning() string {
	if d.Format != read.Email && d.Format != read.Transcript {
		return ""
	}
	leftOut := 0
	for i, block := range d.Blocks {
		isMailHeader := !block.Role.IsProse() && block.Standing == outline.Aside
		if !d.isCounted(&block) && block.Role != outline.Heading && !isMailHeader {
			leftOut += word.Count(d.TextOf(outline.BlockID(i)))
		}
	}
	if 2*leftOut <= d.words {
		return ""
	}
	return fmt.Sprintf("the text was read as %s, so %d of its %d words were left out as quotations, signatures or notices: set format to text to keep them",
		d.Format, leftOut, leftOut+d.words)
}

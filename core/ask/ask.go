// Package ask finds the passages of some documents that answer a question.
//
// It needs no language model and keeps no index. Each sentence, table row and piece of code is scored by the question's words
// in it and in its headings and lead-ins. Other forms of those words are found, but synonyms are not. The same input gives
// the same bytes on every machine.
//
// Documents are ranked first, by their text, title and name. Within each, a word counts for more the rarer it is
// in that document. The budget is then filled from the best match down.
package ask

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/option"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// DefaultMaxWords is the budget when none is given.
const DefaultMaxWords = 150

// MaxDocuments is the most documents that [Ask] takes. A [Search] takes any number.
const MaxDocuments = 1000

// A Document is a text to search.
type Document struct {
	// Name is cited in the passages. Its last part counts as the title does, unless Unnamed says that it is a mere placeholder.
	Name    string
	Unnamed bool
	Text    string
	// Format is how the text is written. The default is [summarize.Text].
	Format summarize.Format
	// Converted says that the text was taken out of a file, such as a Word document, whose reader never sees the text's lines.
	// Its passages then have no Line, and their Headings end with the number of their clause.
	Converted bool
	// Unread is empty, or names the parts of the file that are not in the text. It is passed on in the result's warning.
	Unread string
	// Reload may be nil, or return Text again. A [Search] then need not keep the text. It may be called from any goroutine.
	Reload func() (string, error)
}

// Options set the length of the answer and the language. Every budget that is not zero applies
// to the texts of all the passages together. If all are zero, the budget is [DefaultMaxWords].
type Options struct {
	MaxWords    int // A budget below [summarize.MinMaxWords] is raised to it.
	MaxChars    int // in code points: 20 or more
	MaxPassages int

	// Language is a BCP-47 tag. If it is blank, each document's language is detected.
	Language string
	// Marks asks for each passage's Marks.
	Marks bool
}

// A Result is the answer to a question.
type Result struct {
	// Found is false if the best passage lacks a name, number, identifier or phrase of the question, or seems a poor match.
	// The passages are returned all the same.
	Found bool
	// Passages are sorted best first. There are none if nothing matches.
	Passages []Passage
	// Missing lists the question's words, stop words aside, that are in no document.
	Missing []string
	// WordCount is the number of words in the passages' texts.
	WordCount int
	// Warning is empty, or names the documents that could not be read, or says that another language's rules were used or that a passage was cut.
	Warning string
}

// A Passage is an excerpt of one document that can be read alone.
type Passage struct {
	// Text is some sentences, a list with its lead-in, rows under their header, code with the line that introduces it,
	// or a speaker's words under their name. Items, rows and code keep their line breaks, and cells are separated by tabs.
	// An ellipsis stands for whatever was skipped, and "> " stands before a mail's quoted history.
	Text string
	// Document is the document's name.
	Document string
	// Headings are the headings above the passage, outermost first.
	Headings []string
	// Start and End enclose the passage's source in the document's text, in code points.
	Start, End int
	// Spans are the sources of the parts that Text shows, in code points. Anything between two of them was left out.
	Spans []Span
	// Lacks lists the question's terms, stop words aside, that are neither in Text nor in its document's name, title, headings, header or lead-in.
	Lacks []string
	// Marks are the question's words in Text, in bytes, if [Options.Marks] is set.
	Marks []Span
	// Line, Page and Time are those of the part that matched best. Line is counted from 1. It is 0 if the document is Converted.
	Line int
	// Page is counted from 1. It is 0 unless the document is pages, or is Markdown with form feeds, as a deck of slides is.
	Page int
	// Time is the start of the passage's cue, as the document writes it. It is empty unless the document's format is subtitles.
	Time string
	// Score is from 0 to 1, and on one scale for all documents and questions.
	Score float64
}

// A Span is a part of a text. End is exclusive.
type Span = outline.Span

// Ask returns the passages of the documents that best answer a question. A document with no name is named by its index.
//
// A document that cannot be read is named in the warning, unless no document can be read. Then the last document's error is returned.
// Other errors are [summarize.ErrLanguageTag], [summarize.ErrFormat] or a [*summarize.OptionError].
//
// It is safe for concurrent use, and the result keeps no reference to the documents.
func Ask(query string, documents []Document, opts Options) (Result, error) {
	search, err := NewSearch(query, opts)
	if err != nil {
		return Result{}, err
	}
	if len(documents) == 0 || len(documents) > MaxDocuments {
		return Result{}, &summarize.OptionError{Field: "documents", Want: "a list of 1 to 1,000"}
	}
	for _, document := range documents {
		search.batchBytes += len(document.Text)
	}
	var unread []error
	for i, document := range documents {
		if document.Name == "" {
			document.Name, document.Unnamed = strconv.Itoa(i), true
		}
		scanned, err := search.Scan(document)
		if err != nil {
			unread = append(unread, fmt.Errorf("document %.100q: %w", document.Name, err))
		}
		if errors.Is(err, summarize.ErrFormat) {
			return Result{}, fmt.Errorf("documents[%d].%w", i, err)
		}
		if len(unread) == len(documents) {
			return Result{}, unread[len(unread)-1]
		}
		search.Add(scanned)
	}
	result := search.Result()
	result.Warning = read.JoinWarnings(unreadWarning(unread), result.Warning)
	return result, nil
}

// unreadWarning names the first few documents that could not be read, and counts the rest.
func unreadWarning(unread []error) (warning string) {
	const maxNamed = 10
	for _, err := range unread[:min(len(unread), maxNamed)] {
		warning = read.JoinWarnings(warning, "not searched: "+err.Error())
	}
	if len(unread) > maxNamed {
		warning += fmt.Sprintf("; nor were %d more", len(unread)-maxNamed)
	}
	return warning
}

// check returns an error for the question or the first option that cannot be used.
func (o Options) check(query string) error {
	switch {
	case strings.TrimSpace(query) == "":
		return &summarize.OptionError{Field: "query", Want: "some words, and not blank"}
	case o.MaxPassages < 0:
		return &summarize.OptionError{Field: "max_passages", Want: "at least 1"}
	}
	if field, want := option.Check(query, o.MaxChars); field != "" {
		return &summarize.OptionError{Field: field, Want: want}
	}
	return read.CheckLanguage(o.Language)
}

// limit returns the budget for all the passages together.
func (o Options) limit() budget.Size {
	limit := budget.OfChars(o.MaxChars)
	switch {
	case o.MaxWords != 0:
		limit.Words = min(max(o.MaxWords, summarize.MinMaxWords), budget.Unlimited)
	case o.MaxChars == 0 && o.MaxPassages == 0:
		limit.Words = DefaultMaxWords
	case o.MaxChars == 0:
		limit.Words = DefaultMaxWords * min(o.MaxPassages, maxUnits) // Otherwise one passage could grow to a whole document.
	}
	return limit
}

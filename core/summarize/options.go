package summarize

import (
	"math"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/option"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

const (
	// DefaultMaxWords is the budget to use when a request names none.
	DefaultMaxWords = 100
	// MinMaxWords is the smallest budget. Less would not hold a clause.
	MinMaxWords = 5
)

// Options set a summary's length, query, language and format. Every budget that is set applies.
type Options struct {
	// MaxWords is the budget in words. A budget below [MinMaxWords] is raised to it.
	// Zero means [DefaultMaxWords] if no other budget is set, and otherwise that words are not limited.
	//
	// A word is a piece between whitespace. In a piece that holds Han or kana, each such
	// character is a word, and so is each run of other letters, numbers and marks.
	MaxWords int

	// Language is a BCP-47 tag, matched by its base language in any case: "pt-BR", "EN_us".
	// If it is blank or "und", the language is detected.
	Language string

	// MaxChars, unless it is zero, is the budget in code points: 20 or more.
	MaxChars int
	// MaxSentences, unless it is zero, is the budget in sentences.
	MaxSentences int
	// Ratio, unless it is zero, is the budget as a share of the text's words: up to 1.
	// It never comes to less than MinMaxWords.
	Ratio float64

	// Query, unless it is blank, is a question or keywords to summarise for, of up to 2,000 code points.
	Query string

	// Format is how the text is written. The default is [Text].
	Format Format

	// Scores asks for the scores that [Result.Scored] yields. Computing them takes about as long as choosing the sentences.
	Scores bool
}

// An OptionError says that a budget or the query cannot be used.
type OptionError struct {
	// Field is the option's name in a request, such as "max_chars".
	Field string
	// Want says what the option's value must be.
	Want string
}

func (e *OptionError) Error() string { return e.Field + " must be " + e.Want }

// Check returns the error that [Summarize] would return for these options, whatever the text.
func (o Options) Check() error {
	switch {
	case o.MaxSentences < 0:
		return &OptionError{"max_sentences", "at least 1"}
	case o.Ratio < 0 || o.Ratio > 1 || math.IsNaN(o.Ratio):
		return &OptionError{"ratio", "over 0 and at most 1"}
	case o.Format != "" && !slices.Contains(Formats(), o.Format):
		return ErrFormat
	}
	if field, want := option.Check(o.Query, o.MaxChars); field != "" {
		return &OptionError{field, want}
	}
	return read.CheckLanguage(o.Language)
}

// limit returns the budget for the summary of a text that has textWords words.
func (o Options) limit(textWords int) budget.Size {
	limit := budget.OfChars(o.MaxChars)
	if o.MaxSentences > 0 {
		limit.Sentences = min(o.MaxSentences, budget.Unlimited)
	}
	if o.Ratio > 0 {
		// 0.29 of 100 words is 29, though in floating point the product is slightly less.
		const epsilon = 1e-9
		limit.Words = int(float64(o.Ratio*float64(textWords)) + epsilon)
	}
	if o.MaxWords != 0 {
		limit.Words = min(limit.Words, o.MaxWords)
	} else if o.MaxChars == 0 && o.MaxSentences == 0 && o.Ratio == 0 {
		limit.Words = DefaultMaxWords
	}
	limit.Words = max(limit.Words, MinMaxWords)
	return limit
}

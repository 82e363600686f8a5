package summarize

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

// A Format says how a text is written. In any format but Text, a sentence is what a person would read,
// with no markup, timing or running headers. docs/formats.md says how each format is read.
type Format = read.Format

// The formats. The empty string means Text.
const (
	Auto       = read.Auto // Text, unless there is a clear sign of another format.
	Text       = read.Text // Sentences are verbatim, except for collapsed whitespace.
	Markdown   = read.Markdown
	HTML       = read.HTML
	Email      = read.Email
	Subtitles  = read.Subtitles  // SRT, WebVTT or SBV
	Transcript = read.Transcript // a meeting or a chat
	Pages      = read.Pages      // text that was taken from a PDF or a man page
)

// Formats returns every format.
func Formats() []Format { return slices.Clone(read.Formats[:]) }

// FormatNamed returns the format that a user named, in any case and with any spaces around the name.
// [Options.Check] refuses a format that does not exist.
func FormatNamed[Name ~string](name Name) Format {
	return Format(strings.ToLower(strings.TrimSpace(string(name))))
}

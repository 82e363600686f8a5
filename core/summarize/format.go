package summarize

import "strings"

// A Format says how a text is written. In any format but Text, a sentence is what a person would read,
// with no markup, timing or running headers. docs/formats.md says how each format is read.
type Format string

// The formats. The empty string means Text.
const (
	Auto       Format = "auto" // Text, unless there is a clear sign of another format. Auto never chooses Markdown.
	Text       Format = "text" // Sentences are verbatim, except for collapsed whitespace.
	Markdown   Format = "markdown"
	HTML       Format = "html"
	Email      Format = "email"
	Subtitles  Format = "subtitles"  // SRT, WebVTT or SBV
	Transcript Format = "transcript" // a meeting or a chat
	Pages      Format = "pages"      // text that was taken from a PDF or a man page
)

// Formats returns every format.
func Formats() []Format {
	return []Format{Auto, Text, Markdown, HTML, Email, Subtitles, Transcript, Pages}
}

// FormatNamed returns the format that a user named, in any case and with any spaces around the name.
// [Options.Check] refuses a format that does not exist.
func FormatNamed[Name ~string](name Name) Format {
	return Format(strings.ToLower(strings.TrimSpace(string(name))))
}

// A Decoder turns text in some charset into UTF-8. It is for the encoded parts of a mail.
type Decoder interface {
	Decode(charset string, text []byte) ([]byte, error)
}

package summarize

import "github.com/unikernel-fabric/summarizer/core/internal/read"

// A Format says how a text is written. In any format but Text, a sentence is what a person would read,
// with no markup, timing or page furniture. docs/formats.md says what each one keeps.
type Format string

// The formats. The empty one is Text.
const (
	Auto       Format = "auto" // Text, unless there is a clear sign of another. It never chooses Markdown.
	Text       Format = "text" // Sentences are verbatim, but for collapsed whitespace.
	Markdown   Format = "markdown"
	HTML       Format = "html"
	Email      Format = "email"
	Subtitles  Format = "subtitles"  // SRT or WebVTT
	Transcript Format = "transcript" // a meeting or a chat
	Pages      Format = "pages"      // text that was taken from a PDF or a man page
)

// Formats returns every format.
func Formats() []Format {
	return []Format{Auto, Text, Markdown, HTML, Email, Subtitles, Transcript, Pages}
}

// A Decoder turns text in some charset into UTF-8. It is for the encoded parts of a mail.
type Decoder interface {
	Decode(charset string, text []byte) ([]byte, error)
}

// detectFormat is what Auto does.
func detectFormat(text string) Format {
	switch {
	case read.LooksLikeHTML(text):
		return HTML
	case read.LooksLikeSubtitles(text):
		return Subtitles
	case read.LooksLikeEmail(text):
		return Email
	case read.LooksLikePages(text):
		return Pages
	case read.LooksLikeTranscript(text):
		return Transcript
	}
	return Text
}

// readAs returns the prose of a text, or nil if that is the text itself.
func readAs(format Format, text string, decoder Decoder) (*read.Document, error) {
	switch format {
	case Text:
		return nil, nil
	case Markdown:
		return read.Markdown(text), nil
	case HTML:
		return read.HTML(text), nil
	case Email:
		return read.Email(text, decoder)
	case Subtitles:
		return read.Subtitles(text), nil
	case Transcript:
		return read.Transcript(text), nil
	case Pages:
		return read.Pages(text), nil
	}
	return nil, ErrFormat
}

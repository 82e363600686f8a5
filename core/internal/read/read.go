// Package read turns a text in some format into an outline.
//
// A reader removes only what nobody reads: markup, scripts, hidden or struck-out text, timings, and a page's navigation
// and running heads. Anything else that seems unimportant is kept and labelled as an aside, so a wrong guess cannot lose a fact.
// Each reader takes time and memory in proportion to its text. docs/formats.md describes them.
//
// The readers of HTML and Markdown are our own, because the libraries take more memory on hostile input than the guest has.
// Seeded tests hold them to the visible words of x/net/html and goldmark.
//
// To add a reader, write a function that gives its text to a builder, block by block. Name it here, in core/summarize/format.go
// and in the spec's two format enums. Add its costliest request to internal/testkit/worst.go, and its marks to core/summarize/sweep_test.go.
package read

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// A Format says how a text is written.
type Format string

// The formats, which package summarize describes.
const (
	Auto       Format = "auto"
	Text       Format = "text"
	Markdown   Format = "markdown"
	HTML       Format = "html"
	Email      Format = "email"
	Subtitles  Format = "subtitles"
	Transcript Format = "transcript"
	Pages      Format = "pages"
)

// Formats has every format.
var Formats = [...]Format{Auto, Text, Markdown, HTML, Email, Subtitles, Transcript, Pages}

// These errors can come from any format.
var (
	ErrInvalidText = errors.New("text is not valid UTF-8")
	ErrLanguageTag = errors.New(`language is not a BCP-47 tag such as "en" or "pt-BR"`)
	ErrFormat      = errors.New("format is not one of auto, text, markdown, html, email, subtitles, transcript and pages")
	ErrTooDense    = errors.New("the text has too many tiny sentences or paragraphs to be read in this format: the limit is 20,000, and one for every 32 bytes")

	errTooLong = errors.New("text too long to summarise: the limit is 1 GiB")
)

// maxTextBytes lets offsets be kept in 32 bits.
const maxTextBytes = math.MaxInt32 / 2

const byteOrderMark = "\uFEFF"

// maxParts returns how many blocks a text of so many bytes may have. No real text has more, not even a chat, and each costs memory.
// The limit has a fixed part, which the texts of one batch share, and a part that grows with the text.
func maxParts(textBytes, batchBytes int) int {
	const fixed, leastShare, bytesPerPart = 20_000, 50, 32
	share := fixed
	if batchBytes > textBytes {
		share = max(fixed*textBytes/batchBytes, leastShare)
	}
	return share + textBytes/bytesPerPart
}

// Options say how a text is to be read.
type Options struct {
	Format   Format // A blank Format means Text.
	Language string // a BCP-47 tag; if it is blank, the language is detected
	// BatchBytes is the size of all the texts that are kept in memory together, if there are several.
	BatchBytes int
}

// A Document is the outline of a text, and how the text was read.
type Document struct {
	outline.Outline
	Format   Format // never Auto
	Language *lang.Language
	// Warning is empty, or says that the rules of another language than the text's were used.
	Warning string
	// KeepsMarkup is set if Markdown was only guessed. Its tags then stay, in case the guess is wrong.
	KeepsMarkup bool
	// Unread is empty, or names the messages of a mailbox that could not be read.
	Unread string
	// MaxParts is how many blocks the document was allowed. It also bounds what an operation keeps for each sentence.
	MaxParts int

	source string // without its byte order mark
	hasBOM bool
}

// JoinWarnings returns two warnings as one. Either may be empty.
func JoinWarnings(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}

// Read returns the document that a text holds.
func Read(text string, opts Options) (*Document, error) {
	d := new(Document)
	return d, d.Reset(text, opts)
}

// Reset makes d the document that a text holds, in the memory that d already has.
func (d *Document) Reset(text string, opts Options) error {
	blocks, starts := d.Blocks, d.Starts
	asked := slices.Index(Formats[:], cmp.Or(opts.Format, Text))
	switch {
	case len(text) > maxTextBytes:
		return errTooLong
	case !utf8.ValidString(text):
		return ErrInvalidText
	case asked < 0:
		return ErrFormat
	}
	*d = Document{Format: Formats[asked], MaxParts: maxParts(len(text), opts.BatchBytes)} // opts.Format may point into a request's buffer, so the constant is kept.
	text, d.hasBOM = strings.CutPrefix(text, byteOrderMark)
	d.source = withoutLoneCR(text)
	if d.Format == Auto {
		d.Format = detectFormat(d.source)
		d.KeepsMarkup = d.Format == Markdown
	}
	draft, err := d.readDraft()
	if errors.Is(err, ErrTooDense) && opts.Format == Auto {
		d.Format = Text // No real document is that dense, so the guess was wrong.
		draft, err = d.readDraft()
	}
	if err != nil {
		return err
	}
	if d.Language, d.Warning, err = chooseLanguage(draft.proseSample(), opts.Language); err != nil {
		return err
	}
	starts.Reset(len(draft.text))
	blocks = draft.blocks(d.Language, d.MaxParts, blocks, starts)
	d.Outline = outline.Place(outline.Outline{Text: draft.text, Blocks: blocks, Starts: starts, Source: draft.source, InlineCode: draft.code, Quoted: draft.quoted})
	d.Title = findTitle(&d.Outline, d.Language)
	d.Subtitle = findSubtitle(&d.Outline, d.Language)
	labelBlocks(&d.Outline, d.Language)
	split.Sentences(&d.Outline, d.Language)
	return nil
}

// readDraft runs the reader of the document's format.
func (d *Document) readDraft() (draft, error) {
	if d.Format == Text {
		return draft{text: d.source}, nil
	}
	out := newBuilder(d.source, d.MaxParts)
	var err error
	switch d.Format {
	case Markdown:
		readMarkdown(out, d.KeepsMarkup)
		nameSpeakers(out)
	case HTML:
		readHTML(out)
		nameSpeakers(out)
	case Email:
		d.Unread, err = readMail(out)
	case Subtitles:
		readSubtitles(out)
	case Transcript:
		readTranscript(out)
	case Pages:
		readPages(out)
	}
	if err == nil && out.isFull() {
		err = ErrTooDense
	}
	return out.draft(), err
}

// withoutLoneCR turns each CR that ends a line by itself into LF, so that readers need to handle only LF and CRLF. No offset changes.
func withoutLoneCR(text string) string {
	if returns := strings.Count(text, "\r"); returns == 0 || returns == strings.Count(text, "\r\n") {
		return text
	}
	mended := []byte(text)
	for i, c := range mended {
		if c == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			mended[i] = '\n'
		}
	}
	return view(mended)
}

package read

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"net/textproto"
	"slices"
	"sort"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxMIMEDepth is deeper than any mail program nests its parts.
	maxMIMEDepth = 12
	// maxHeaderBytes is several times the size of a real message's headers.
	maxHeaderBytes = 128 << 10

	// The standard library takes memory for each header line, part and multipart. These are the costs of
	// a part and of a multipart, where a header line costs 1.
	partCost, multipartCost = 10, 40
)

var errTooManyParts = errors.New("the mail has more headers and MIME parts than any real one of its size")

// readMail reads a message, which may have headers and MIME parts, or an mbox of messages.
// It fails if a part is in a charset that decoder, which may be nil, does not know.
func readMail(out *builder, decoder Decoder) error {
	source := out.source
	r := mailReader{out: out, source: source, decoder: decoder, allowance: 10_000 + len(source)/64}
	start := nextNonBlank(source, 0).start
	r.isMailbox = isEnvelope(source, start) && nextEnvelope(source, start) < len(source)
	for start < len(source) {
		end := len(source)
		if r.isMailbox {
			end = nextEnvelope(source, start)
		}
		if err := r.readMessage(span{Start: start, End: end}, 0); err != nil {
			return err
		}
		start = end
	}
	return nil
}

type mailReader struct {
	out       *builder
	source    string
	decoder   Decoder
	isMailbox bool
	forwards  bool // The subject of the current message starts like "Fwd:".
	allowance int  // the cost that may still be spent on headers and parts

	// These are reused from one part to the next, since an mbox has many.
	buffer    *bufio.Reader
	scratch   bytes.Buffer
	converted []byte
}

// A part is a message's body, or one of its MIME parts.
type part struct {
	header     textproto.MIMEHeader
	body       span
	mediaType  string
	parameters map[string]string
}

func newPart(header textproto.MIMEHeader, body span) part {
	const maxTypeBytes = 1000
	mediaType, parameters, _ := mime.ParseMediaType(word.Clip(header.Get("Content-Type"), maxTypeBytes))
	return part{header, body, cmp.Or(mediaType, "text/plain"), parameters}
}

func (p *part) isAttachment() bool {
	return phrases("attachment").starts(p.header.Get("Content-Disposition"))
}

func (r *mailReader) spend(cost int) error {
	if r.allowance -= cost; r.allowance < 0 {
		return errTooManyParts
	}
	return nil
}

func (r *mailReader) readMessage(whole span, depth int) error {
	found := findHeaders(r.source[:whole.End], whole.Start)
	if found.mailFields < 2 && (depth == 0 || found.lines == 0) {
		return r.readPart(newPart(nil, whole), depth) // The message was pasted without its headers.
	}
	if found.End-found.Start > maxHeaderBytes {
		return fmt.Errorf("the message's headers are over the limit of %d KiB", maxHeaderBytes>>10)
	}
	if err := r.spend(partCost + found.lines); err != nil {
		return err
	}
	message, err := mail.ReadMessage(r.buffered(found.Of(r.source)))
	if err != nil {
		return r.readPart(newPart(nil, whole), depth) // The headers are damaged, so they are read as text.
	}
	r.writeHeaders(message.Header, found.span)
	return r.readPart(newPart(textproto.MIMEHeader(message.Header), span{Start: found.End, End: whole.End}), depth)
}

// buffered returns a reader of text whose buffer is shared by all the messages.
func (r *mailReader) buffered(text string) *bufio.Reader {
	// The decoder of quoted-printable fails on a line that is longer than the buffer, and some programs do not wrap theirs.
	const leastBytes = 4 << 10
	if r.buffer == nil || r.buffer.Size() <= len(text) {
		r.buffer = bufio.NewReaderSize(nil, max(2*len(text), leastBytes))
	}
	r.buffer.Reset(strings.NewReader(text))
	return r.buffer
}

// writeHeaders adds the headers that people read, as asides. In an mbox, it also adds the sender as the speaker of the message.
func (r *mailReader) writeHeaders(header mail.Header, source span) {
	r.out.enclosing = source
	subject := r.decodeHeader(header.Get("Subject"))
	r.forwards = forwardSubjects.starts(subject)
	r.out.start(outline.Kind{Role: outline.Heading, Standing: outline.Aside, Level: 1})
	r.out.put(source, subject)
	r.out.start(outline.Kind{Role: outline.TableRows, Standing: outline.Aside})
	for _, name := range [...]string{"From", "To", "Cc", "Date"} {
		if value := header.Get(name); value != "" {
			r.out.put(source, name+": "+r.decodeHeader(value))
			r.out.separate('\n')
		}
	}
	if r.isMailbox {
		name, address, _ := strings.Cut(r.decodeHeader(header.Get("From")), "<")
		r.out.start(outline.Kind{Role: outline.Speaker})
		r.out.put(source, word.Clip(cmp.Or(strings.Trim(name, `" `), strings.Trim(address, "> "), "?"), 2*maxNameBytes)+":")
	}
	r.out.enclosing = span{}
}

func (r *mailReader) readPart(p part, depth int) error {
	family, _, _ := strings.Cut(p.mediaType, "/")
	switch {
	case depth > maxMIMEDepth:
		return fmt.Errorf("the message's parts are nested over %d deep", maxMIMEDepth)
	case p.mediaType == "message/rfc822" && !p.isEncoded():
		return r.readMessage(span{Start: nextNonBlank(r.source[:p.body.End], p.body.Start).start, End: p.body.End}, depth+1)
	case family == "text" || p.mediaType == "message/rfc822":
		return r.readText(p)
	case family != "multipart":
		return nil
	}
	parts, err := r.partsOf(p)
	if err == nil && len(parts) == 0 {
		return r.readText(newPart(nil, p.body)) // The boundary was lost.
	}
	if err == nil && p.mediaType == "multipart/alternative" {
		parts = r.bestAlternative(parts)
	}
	for i := 0; err == nil && i < len(parts); i++ {
		err = r.readPart(parts[i], depth+1)
	}
	return err
}

// partsOf returns the parts of a multipart. If the message was cut short, it returns the parts that are there.
func (r *mailReader) partsOf(p part) (parts []part, err error) {
	const smallPartBytes = 64 << 10
	rest := p.body
	reader := multipart.NewReader(strings.NewReader(rest.Of(r.source)), p.parameters["boundary"])
	for err = r.spend(multipartCost); err == nil; {
		next, nextErr := reader.NextRawPart()
		if nextErr != nil && len(parts) > 0 && !errors.Is(nextErr, io.EOF) {
			parts = append(parts, newPart(nil, rest)) // A part's headers are damaged, so the rest is read as it stands.
		}
		if nextErr != nil {
			break
		}
		// The library does not say where a part is, so its bytes are looked for in the source.
		r.scratch.Reset()
		if io.CopyN(&r.scratch, next, smallPartBytes); r.scratch.Len() == smallPartBytes {
			r.scratch.Grow(rest.End - rest.Start + bytes.MinRead) // Doubling would leave too much garbage.
			r.scratch.ReadFrom(next)
		}
		start := rest.Start + max(0, strings.Index(rest.Of(r.source), view(r.scratch.Bytes())))
		err = r.spend(partCost + strings.Count(r.source[rest.Start:start], "\n"))
		rest.Start = min(start+r.scratch.Len(), rest.End)
		parts = append(parts, newPart(next.Header, span{Start: start, End: rest.Start}))
	}
	return parts, err
}

// bestAlternative prefers plain text to HTML, unless the plain text is only a stub such as "This message needs an HTML viewer."
func (r *mailReader) bestAlternative(parts []part) []part {
	plain := slices.IndexFunc(parts, func(p part) bool { return p.mediaType == "text/plain" })
	rich := slices.IndexFunc(parts, func(p part) bool { return p.mediaType == "text/html" || strings.HasPrefix(p.mediaType, "multipart/") })
	const maxStubBytes = 600
	switch {
	case plain < 0 && rich < 0:
		return parts
	case plain < 0:
		return parts[rich:][:1]
	case rich < 0 || parts[plain].body.End-parts[plain].body.Start > maxStubBytes:
		return parts[plain:][:1]
	}
	plainText, _ := r.decode(parts[plain])
	plainWords := word.Count(plainText)
	if richText, _ := r.decode(parts[rich]); 2*plainWords < wordsOutsideTags(richText) {
		return parts[rich:][:1]
	}
	return parts[plain:][:1]
}

func wordsOutsideTags(page string) (words int) {
	for piece := range strings.SplitSeq(page, "<") {
		_, text, _ := strings.Cut(piece, ">")
		words += word.Count(text)
	}
	return words
}

// readText adds a part that is text, and labels its history and signature. The whole of an attached file is an aside.
func (r *mailReader) readText(p part) error {
	out, body := r.out, p.body
	if p.isEncoded() {
		text, err := r.decode(p)
		if err != nil && p.isAttachment() {
			return nil // The message can be read without it.
		}
		if err != nil {
			return err
		}
		out.source, out.enclosing, body = text, p.body, span{End: len(text)}
		defer func() { out.source, out.enclosing = r.source, span{} }()
	}
	from, firstMark := len(out.text), len(out.marks)
	if p.mediaType == "text/html" {
		page := newPageReader(out)
		page.isMail = true
		page.endBlock()
		page.read(body)
		page.closeTo(1)
	} else {
		out.startLines(outline.Body)
		copyFlowed(out, body, p.parameters)
	}
	if marks := out.marks[firstMark:]; len(marks) > 0 {
		r.label(from, marks, p.isAttachment())
	}
	return nil
}

// copyFlowed adds plain text. In format=flowed a space at a line's end joins it to the next, and with delsp=yes that space is not part of the text.
func copyFlowed(out *builder, body span, parameters map[string]string) {
	if !strings.EqualFold(parameters["format"], "flowed") || !strings.EqualFold(parameters["delsp"], "yes") {
		out.copy(body)
		return
	}
	for raw := range strings.Lines(body.Of(out.source)) {
		kept := raw
		if text, flows := strings.CutSuffix(strings.TrimRight(raw, "\r\n"), " "); flows && text != "--" && !strings.HasPrefix(text, ">") {
			kept = text
		}
		out.copy(span{Start: body.Start, End: body.Start + len(kept)})
		body.Start += len(raw)
	}
}

// label sets the standings of the part that was just added. Its text starts at the offset from, and marks are its blocks.
func (r *mailReader) label(from int, marks []mark, isAttachment bool) {
	out := r.out
	labeller := mailLabeller{text: out.written(), forwards: r.forwards, inSignature: isAttachment}
	if marks[0].isLines() {
		labeller.label(from, func(start int, standing outline.Standing) {
			if labeller.forwardMark && out.text[start] == '>' {
				out.text[start] = ' '
			}
			switch last := &out.marks[len(out.marks)-1]; {
			case start <= int(last.start):
				last.Standing = standing
			case standing != last.Standing && !out.isFull():
				out.marks = append(withRoom(out.marks, 1), mark{uint32(start), linesKind(standing)})
			}
		})
		return
	}
	// Each block of HTML is a line. The labeller looks ahead, so a block's standing is only set once the next line has come.
	unset, standing := 0, outline.Body
	setUpTo := func(end int) {
		for ; unset < len(marks) && int(marks[unset].start) < end; unset++ {
			marks[unset].Standing = standing
			if marks[unset].Role == outline.Heading {
				marks[unset].Level = outline.UnknownLevel
			}
		}
	}
	labeller.isQuoted = func(offset int) bool {
		return marks[max(0, sort.Search(len(marks), func(i int) bool { return int(marks[i].start) > offset })-1)].Standing == outline.Aside
	}
	labeller.label(from, func(start int, next outline.Standing) {
		setUpTo(start)
		standing = next
	})
	setUpTo(len(out.text))
}

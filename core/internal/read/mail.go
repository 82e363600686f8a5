package read

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"mime"
	"sort"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/mbox"
)

const (
	// maxMIMEDepth is deeper than any mail program nests its parts.
	maxMIMEDepth = 12
	// maxHeaderBytes is several times the size of a real message's headers.
	maxHeaderBytes = 128 << 10
)

// readMail reads a message, which may have headers and MIME parts, or an mbox of messages.
// It names the messages of an mbox that it cannot read, and fails only if it can read none.
func readMail(out *builder) (unread string, err error) {
	var tally mbox.Tally
	r := mailReader{out: out, source: out.source, tally: &tally}
	for start, end := range mbox.Messages(r.source) {
		r.isMailbox = r.isMailbox || end < len(r.source)
		tally.Add(r.readMessage(span{Start: start, End: end}, 0))
	}
	return tally.Outcome()
}

type mailReader struct {
	out        *builder
	source     string
	tally      *mbox.Tally
	isMailbox  bool
	isAttached bool // The source was decoded from a part of another message. Each such level costs a copy.
	forwards   bool // The subject of the current message starts like "Fwd:".

	// These are reused from one part to the next, since an mbox has many.
	buffer    *bufio.Reader
	scratch   bytes.Buffer
	converted []byte
}

// A part is a message's body, or one of its MIME parts.
type part struct {
	header    header
	body      span
	mediaType string
}

// newPart returns a part, which has the media type usual unless its header states another.
func newPart(h header, body span, usual string) part {
	stated, _, _ := strings.Cut(h.get("Content-Type"), ";")
	stated, _ = word.Cut(stated)
	if !strings.Contains(stated, "/") {
		stated = usual
	}
	return part{h, body, strings.ToLower(stated)}
}

const plainType, messageType = "text/plain", "message/rfc822"

func (p *part) isAttachment() bool {
	return phrases("attachment").starts(p.header.get("Content-Disposition"))
}

func (p *part) fileName() string {
	_, parameters, _ := mime.ParseMediaType(p.header.get("Content-Disposition"))
	return cmp.Or(parameters["filename"], p.header.parameter("name"))
}

func (r *mailReader) readMessage(whole span, depth int) error {
	found := findHeaders(r.source[:whole.End], whole.Start)
	if found.End-found.Start > maxHeaderBytes && found.mailFields > 0 {
		return fmt.Errorf("the message's headers are over the limit of %d KiB", maxHeaderBytes>>10)
	}
	h := header(found.Of(r.source))
	mayBePasted := depth == 0 && !r.isMailbox || found.lines == 0
	if found.mailFields < 2 && !found.areMIME && mayBePasted {
		return r.readText(part{body: whole}) // The message was pasted without its headers.
	}
	r.writeHeaders(h, found.span)
	return r.readPart(newPart(h, span{Start: found.End, End: whole.End}, plainType), depth)
}

// writeHeaders adds the headers that people read, as asides. In an mbox, it also adds the sender as the speaker of the message.
func (r *mailReader) writeHeaders(h header, source span) {
	defer r.out.readFrom(r.out.source, source)()
	subject := r.decodeHeader(h.get("Subject"))
	r.forwards = forwardSubjects.starts(subject)
	r.out.start(outline.Kind{Role: outline.Heading, Standing: outline.Aside, Level: 1})
	r.out.put(source, subject)
	r.out.start(outline.Kind{Role: outline.TableRows, Standing: outline.Aside})
	for _, name := range [...]string{"From", "To", "Cc", "Date"} {
		if value := h.get(name); value != "" {
			r.out.put(source, name+": "+r.decodeHeader(value))
			r.out.separate('\n')
		}
	}
	if r.isMailbox {
		name, address, _ := strings.Cut(r.decodeHeader(h.get("From")), "<")
		r.out.start(outline.Kind{Role: outline.Speaker})
		r.out.put(source, word.Clip(cmp.Or(strings.Trim(name, `" `), strings.Trim(address, "> "), "?"), 2*maxNameBytes)+":")
	}
}

func (r *mailReader) readPart(p part, depth int) error {
	family, _, _ := strings.Cut(p.mediaType, "/")
	switch {
	case depth > maxMIMEDepth:
		return fmt.Errorf("the message's parts are nested over %d deep", maxMIMEDepth)
	case p.mediaType == messageType && p.isEncoded():
		return r.readEncodedMessage(p, depth)
	case p.mediaType == messageType:
		return r.readMessage(span{Start: nextNonBlank(r.source[:p.body.End], p.body.Start).start, End: p.body.End}, depth+1)
	case family == "text" && p.mediaType != "text/calendar": // An invitation's data is for a program.
		return r.readText(p)
	case family != "multipart":
		return nil
	}
	if p.mediaType == "multipart/alternative" {
		if best, found := r.bestAlternative(p); found {
			return r.readPart(best, depth+1)
		}
	}
	hasParts := false
	for child := range r.partsOf(p) {
		if err := r.readPart(child, depth+1); err != nil && child.isAttachment() {
			r.tally.Skip(r.decodeHeader(child.fileName()), err)
		} else if err != nil {
			return err
		}
		hasParts = true
	}
	if !hasParts {
		return r.readText(part{body: p.body})
	}
	return nil
}

// readEncodedMessage reads an attached message that is in base64 or the like as a whole.
func (r *mailReader) readEncodedMessage(p part, depth int) error {
	if r.isAttached {
		return errors.New("the message has an encoded message inside another, which only the summarize command reads")
	}
	text, err := r.decode(p)
	if err != nil {
		return err
	}
	defer r.out.readFrom(text, p.body)()
	attached := mailReader{out: r.out, source: text, tally: r.tally, isMailbox: r.isMailbox, isAttached: true}
	return attached.readMessage(span{End: len(text)}, depth+1)
}

// partsOf yields the parts of a multipart. If the message was cut short, it yields the parts that are there.
func (r *mailReader) partsOf(p part) iter.Seq[part] {
	usual := plainType
	if p.mediaType == "multipart/digest" {
		usual = messageType
	}
	return func(yield func(part) bool) {
		for whole := range cutParts(r.source[:p.body.End], p.body.Start, p.header.parameter("boundary")) {
			found := findHeaders(r.source[:whole.End], whole.Start)
			h := header(word.Clip(found.Of(r.source), maxHeaderBytes))
			if !yield(newPart(h, span{Start: found.End, End: whole.End}, usual)) {
				return
			}
		}
	}
}

// bestAlternative prefers plain text to HTML, unless the plain text is only a stub such as "This message needs an HTML viewer."
func (r *mailReader) bestAlternative(p part) (best part, found bool) {
	var plain, rich part
	for child := range r.partsOf(p) {
		if child.mediaType == plainType {
			plain = cmp.Or(plain, child)
		} else if child.mediaType == "text/html" || strings.HasPrefix(child.mediaType, "multipart/") {
			rich = cmp.Or(rich, child)
		}
	}
	const maxStubBytes = 600
	if plain == (part{}) || rich == (part{}) || plain.body.End-plain.body.Start > maxStubBytes {
		best = cmp.Or(plain, rich)
		return best, best != part{}
	}
	plainText, _ := r.decode(plain)
	plainWords := word.Count(plainText)
	if richText, _ := r.decode(rich); 2*plainWords < wordsOutsideTags(richText) {
		return rich, true
	}
	return plain, true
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
		if err != nil {
			return err
		}
		defer out.readFrom(text, p.body)()
		body = span{End: len(text)}
	}
	from, firstMark := len(out.text), len(out.marks)
	if p.mediaType == "text/html" {
		page := newPageReader(out)
		page.isMail = true
		page.endBlock()
		page.readWhole(body)
	} else {
		out.startLines(outline.Body)
		copyFlowed(out, body, p.header)
	}
	if marks := out.marks[firstMark:]; len(marks) > 0 {
		r.label(from, marks, p.isAttachment())
	}
	return nil
}

// copyFlowed adds plain text. In format=flowed a space at a line's end joins it to the next, and with delsp=yes that space is not part of the text.
func copyFlowed(out *builder, body span, h header) {
	if !strings.EqualFold(h.parameter("format"), "flowed") || !strings.EqualFold(h.parameter("delsp"), "yes") {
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
	defer out.quoteFrom(len(out.text), false)
	if marks[0].isLines() {
		labeller.label(from, func(start int, standing outline.Standing) {
			if labeller.forwardMark && out.text[start] == '>' {
				out.text[start] = ' '
			}
			isChange := out.quoteFrom(start, standing == quotedHistory)
			standing = min(standing, outline.Aside)
			switch last := &out.marks[len(out.marks)-1]; {
			case start <= int(last.start):
				last.Standing = standing
			case (isChange || standing != last.Standing) && !out.isFull():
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
		out.quoteFrom(start, next == quotedHistory)
		standing = min(next, outline.Aside)
	})
	setUpTo(len(out.text))
}

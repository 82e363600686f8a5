package read

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Decoder turns text in some charset into UTF-8.
type Decoder interface {
	Decode(charset string, text []byte) ([]byte, error)
}

const (
	// maxMIMEDepth is deeper than any mail program nests its parts.
	maxMIMEDepth = 6
	// maxEncodedBytes is five times what Gmail shows of a message. Each layer of decoding takes that much memory again.
	maxEncodedBytes = 512 << 10
)

// A part is a message, or one of its MIME parts.
type part struct {
	body                                   span
	mediaType, charset, boundary, encoding string
	isAttachment                           bool
}

// mailBody returns the text of a message, decoded. It prefers plain text to HTML.
func mailBody(source string, decoder Decoder) (*Document, error) {
	p := part{body: span{0, len(source)}}
	if hasMailHeaders(source) {
		p = bestPart(source, readPart(source, span{nextFilled(source, 0).start, len(source)}), 0)
	}
	body, err := p.decode(source, decoder)
	if err != nil || p.mediaType != "text/html" {
		return body, err
	}
	page := readPage(body.Text, true).out.document(body)
	if len(page.Blocks) > MaxParts(len(body.Text)) {
		return nil, ErrTooDense
	}
	return page, nil
}

// cutHeader splits "Name: value".
func cutHeader(text string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(text, ":")
	notInName := func(r rune) bool { return !isASCIILetter(r) && !isDigit(r) && r != '-' && r != '_' }
	return name, word.TrimLeft(value), ok && name != "" && !strings.ContainsFunc(name, notInName)
}

// hasMailHeaders reports whether a text starts with two of the headers that only mail has.
func hasMailHeaders(source string) bool {
	const mailHeaders phrases = "from|to|cc|subject|sent|received|return-path|message-id|mime-version|content-type"
	first, found := nextFilled(source, 0), 0
	for l := range lines(source, first.start) {
		name, _, isHeader := cutHeader(l.text)
		isEnvelope := l.start == first.start && strings.HasPrefix(l.text, "From ")
		if l.text == "" || !isHeader && l.indent == 0 && !isEnvelope {
			break
		}
		if isHeader && mailHeaders.has(name) {
			found++
		}
	}
	return found >= 2
}

// readPart reads the headers at the start of a span.
func readPart(source string, whole span) part {
	source = source[:whole.end]
	p := part{body: span{whole.end, whole.end}, mediaType: "text/plain"}
	for at := whole.start; at < whole.end; {
		l := lineAt(source, at)
		name, _, isHeader := cutHeader(l.text)
		if l.text == "" || !isHeader && at > whole.start {
			p.body.start = at
			break
		}
		// A header goes on in the lines that are indented.
		at = l.next
		for folded := lineAt(source, at); folded.indent > 0 && folded.text != ""; folded = lineAt(source, at) {
			at = folded.next
		}
		if isHeader {
			p.noteHeader(name, strings.TrimSpace(source[l.start+len(name)+len(":"):at]))
		}
	}
	return p
}

func (p *part) noteHeader(name, value string) {
	const maxValueBytes = 1000
	switch {
	case strings.EqualFold(name, "Content-Type") && len(value) <= maxValueBytes:
		mediaType, parameters, _ := mime.ParseMediaType(value)
		p.mediaType, p.charset, p.boundary = cmp.Or(mediaType, "text/plain"), parameters["charset"], parameters["boundary"]
	case strings.EqualFold(name, "Content-Transfer-Encoding"):
		p.encoding = value
	case strings.EqualFold(name, "Content-Disposition"):
		p.isAttachment = phrases("attachment").starts(value)
	}
}

// bestPart returns the first plain text in p, or else its first HTML. If it has neither, the body is empty.
func bestPart(source string, p part, depth int) (best part) {
	// No message has its text after this many parts, and each costs a map of its parameters.
	const maxParts = 3
	if p.isAttachment || depth == maxMIMEDepth {
		return part{}
	}
	if p.mediaType == "text/plain" || p.mediaType == "text/html" {
		return p
	}
	if p.boundary == "" {
		return part{}
	}
	delimiter, start, parts := "--"+p.boundary, -1, 0
	consider := func(end int) {
		if start >= 0 && best.mediaType != "text/plain" && parts < maxParts {
			found := bestPart(source, readPart(source, span{start, end}), depth+1)
			if word.TrimLeft(found.body.of(source)) != "" && (best.mediaType == "" || found.mediaType == "text/plain") {
				best = found
			}
			parts++
		}
	}
	for l := range lines(source[:p.body.end], p.body.start) {
		if rest, found := strings.CutPrefix(l.text, delimiter); found && (rest == "" || rest == "--") {
			consider(l.start)
			start = l.next
			if rest == "--" {
				return best
			}
		}
	}
	consider(p.body.end) // The message was cut short.
	return best
}

// decode undoes the part's transfer encoding and its charset. A part with no such
// encoding is text already, since the message as a whole has been read as text.
func (p part) decode(source string, decoder Decoder) (*Document, error) {
	size, encoding := p.body.end-p.body.start, strings.ToLower(p.encoding)
	isEncoded := encoding == "quoted-printable" || encoding == "base64"
	if size > maxEncodedBytes && (isEncoded || p.mediaType == "text/html") {
		return nil, fmt.Errorf("the message's text is encoded or in HTML, and is over the limit of %d KiB for that", maxEncodedBytes>>10)
	}
	if !isEncoded {
		whole := piece{0, size, p.body.start, p.body.end}
		return &Document{Text: p.body.of(source), Locator: Locator{current: whole}}, nil
	}
	out := newLinesFor(source, size)
	if encoding == "base64" {
		decodeBase64(out, p.body)
	} else {
		decodeQuotedPrintable(out, p.body)
	}
	return fromCharset(out.document(nil), p.charset, decoder)
}

// The standard library's decoders do not say where each byte came from, so these two work a group at a time.

func decodeQuotedPrintable(out *builder, body span) {
	for at := body.start; at < body.end; {
		plain, rest, found := strings.Cut(out.source[at:body.end], "=")
		out.copy(span{at, at + len(plain)})
		at += len(plain)
		if !found {
			return
		}
		var decoded [1]byte
		afterSpaces := strings.TrimLeft(rest, " \t\r")
		if _, err := hex.Decode(decoded[:], []byte(rest[:min(2, len(rest))])); err == nil && rest != "" {
			out.put(span{at, at + len("=3D")}, string(decoded[:]))
			at += len("=3D")
		} else if strings.HasPrefix(afterSpaces, "\n") { // The line goes on in the next.
			at = body.end - len(afterSpaces) + len("\n")
		} else {
			out.copy(span{at, at + 1})
			at++
		}
	}
}

func decodeBase64(out *builder, body span) {
	// A few groups are taken together, which keeps the source map small and is still exact to a word or two.
	const groupBytes = 12
	for l := range lines(out.source[:body.end], body.start) {
		for at := 0; at < len(l.text); at += groupBytes {
			var decoded [groupBytes]byte
			group := span{l.start + at, l.start + min(at+groupBytes, len(l.text))}
			size, _ := base64.StdEncoding.Decode(decoded[:], []byte(group.of(out.source)))
			out.put(group, string(decoded[:size]))
		}
	}
}

// fromCharset turns decoded bytes into UTF-8. Without a decoder it knows only the Western charsets.
func fromCharset(raw *Document, charset string, decoder Decoder) (*Document, error) {
	const western phrases = "iso-8859-1|windows-1252|latin1|cp1252"
	if phrases("|utf-8|utf8|us-ascii").has(charset) {
		if !utf8.ValidString(raw.Text) {
			return nil, errors.New("the message's text is not valid UTF-8, and it declares no other charset")
		}
		return raw, nil
	}
	out := newLines(raw.Text)
	if western.has(charset) {
		for i := range len(raw.Text) {
			out.put(span{i, i + 1}, string(charmap.Windows1252.DecodeByte(raw.Text[i])))
		}
		return out.document(raw), nil
	}
	if decoder == nil {
		return nil, fmt.Errorf("the message's text is in the charset %.20q, which only the summarize command reads: use that, or send it as UTF-8", charset)
	}
	at := 0
	for encoded := range strings.Lines(raw.Text) {
		text, err := decoder.Decode(charset, []byte(encoded))
		if err != nil {
			return nil, err
		}
		out.put(span{at, at + len(encoded)}, string(text))
		at += len(encoded)
	}
	return out.document(raw), nil
}

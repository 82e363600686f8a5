package read

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// maxEncodedBytes is five times what Gmail shows of a message. Each step of decoding makes another copy.
const maxEncodedBytes = 512 << 10

func (p *part) encoding() string { return p.header.get("Content-Transfer-Encoding") }

func (p *part) isEncoded() bool { return phrases("quoted-printable|base64").has(p.encoding()) }

// decode undoes a part's transfer encoding and converts its charset to UTF-8. The result is valid until the next call.
// A part with no transfer encoding is returned as it is, since the whole message is already UTF-8.
func (r *mailReader) decode(p part) (string, error) {
	raw := p.body.Of(r.source)
	if !p.isEncoded() {
		return raw, nil
	}
	if len(raw) > maxEncodedBytes {
		return "", fmt.Errorf("the message's text is encoded, and is over the limit of %d KiB for that", maxEncodedBytes>>10)
	}
	var decoder io.Reader
	var footer string
	if strings.EqualFold(p.encoding(), "base64") {
		raw, footer = cutFooter(raw)
		raw = strings.ReplaceAll(strings.TrimSpace(raw), " ", "") // The decoder passes over line breaks only.
		decoder = base64.NewDecoder(base64.StdEncoding, strings.NewReader(raw))
	} else {
		decoder = quotedprintable.NewReader(r.buffered(raw))
	}
	r.scratch.Reset()
	r.scratch.Grow(len(raw) + 1)
	decoded := r.scratch.AvailableBuffer()[:len(raw)+1]
	size, err := io.ReadFull(decoder, decoded)
	if !errors.Is(err, io.ErrUnexpectedEOF) && err != io.EOF {
		return "", fmt.Errorf("the message's text is not valid %s", strings.ToLower(p.encoding()))
	}
	text, err := r.fromCharset(decoded[:size], p.header.parameter("charset"))
	return withoutLoneCR(view(append(text, footer...))), err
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

// cutFooter separates base64 from the plain paragraphs that a mailing list may have put after it.
func cutFooter(body string) (encoded, footer string) {
	isPlain := func(r rune) bool { return !isASCIILetter(r) && !isDigit(r) && !strings.ContainsRune("+/= \t\r\n", r) }
	before := body[:max(strings.IndexFunc(body, isPlain), 0)]
	if blank := max(strings.LastIndex(before, "\n\n"), strings.LastIndex(before, "\n\r\n")); blank > 0 {
		return body[:blank], body[blank:]
	}
	return body, ""
}

// fromCharset turns decoded bytes into UTF-8. It knows only the Western charsets, since the other tables would not fit in the guest.
func (r *mailReader) fromCharset(text []byte, charset string) ([]byte, error) {
	switch {
	case phrases("iso-8859-1|windows-1252|latin1|cp1252").has(charset):
		converted, _, err := transform.Append(charmap.Windows1252.NewDecoder(), r.converted[:0], text)
		r.converted = converted
		return converted, err
	case phrases("utf-8|utf8").has(charset) && !utf8.Valid(text):
		return bytes.ToValidUTF8(text, []byte("\ufffd")), nil
	case charset == "" || phrases("utf-8|utf8|us-ascii|unknown-8bit").has(charset):
		if !utf8.Valid(text) {
			return nil, errors.New("the message's text is not valid UTF-8, and it declares no other charset")
		}
		return text, nil
	}
	return nil, fmt.Errorf("the message's text is in the charset %.20q, which only the summarize command reads: use that, or send it as UTF-8", charset)
}

// decodeHeader decodes words such as "=?utf-8?q?caf=C3=A9?=". A value that cannot be decoded stays as it is.
func (r *mailReader) decodeHeader(value string) string {
	const maxBytes = 1000
	if len(value) > maxBytes {
		return value
	}
	words := mime.WordDecoder{CharsetReader: func(charset string, input io.Reader) (io.Reader, error) {
		encoded, _ := io.ReadAll(input)
		text, err := r.fromCharset(encoded, charset)
		return bytes.NewReader(text), err
	}}
	if text, err := words.DecodeHeader(value); err == nil && utf8.ValidString(text) {
		return text
	}
	return value
}

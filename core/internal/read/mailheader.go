package read

import (
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These functions find where a message and its headers are. People paste mail with no headers, or with no blank line
// after them, which net/mail would refuse.

// headers are the lines like "Name: value" that a message starts with.
type headers struct {
	span
	lines      int
	mailFields int // how many are standard fields, such as From or Subject
	// areReal says that a mail program wrote the headers. A memo has "To:" and "From:" too, but with no address.
	areReal bool
	areMIME bool // They say how the body is encoded, so the body is not text as it stands.
}

// findHeaders returns the headers at an offset, passing over the "From " line of an mbox.
func findHeaders(source string, start int) headers {
	const peoplesFields, programsFields phrases = "from|to|cc|subject|sent|date", "received|return-path|message-id|mime-version|content-type"
	const mimeFields phrases = "mime-version:|content-type:|content-transfer-encoding:"
	first := lineAt(source, start)
	if first.text == "From" || strings.HasPrefix(first.text, "From ") {
		start = first.next
	}
	h, hasProof := headers{span: span{Start: start, End: start}}, false
	for l := range lines(source, start) {
		name, isHeader := headerName(l.text)
		isBeforeMIME := hasProof && mimeFields.starts(lineAt(source, l.next).text)
		// A program may wrap a header and not indent the rest. Such a line is told from the body by the header that follows it.
		isWrapped := h.lines > 0 && (l.indent > 0 || isBeforeMIME)
		if l.text == "" || !isHeader && !isWrapped {
			break
		}
		h.End = l.next
		h.lines++
		h.areMIME = h.areMIME || mimeFields.starts(l.text)
		startsField := isHeader && l.indent == 0
		if startsField && (peoplesFields.has(name) || programsFields.has(name)) {
			h.mailFields++
			namesAddress := hasAddress(l.text) && !strings.EqualFold(name, "subject")
			hasProof = hasProof || programsFields.has(name) || namesAddress
		}
	}
	h.areReal = hasProof && h.mailFields >= 2
	return h
}

// headerName returns the name in "Name: value".
func headerName(text string) (name string, ok bool) {
	size := len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return isASCIILetter(r) || isDigit(r) || r == '-' || r == '_' || r == '.' }))
	return text[:size], size > 0 && strings.HasPrefix(text[size:], ":")
}

// A header is the lines of a message's or a part's headers.
type header string

// get returns the value of a field, on one line, or "".
func (h header) get(name string) string {
	var value span
	for l := range lines(string(h), 0) {
		switch {
		case value.End > 0 && l.indent == 0:
			return unfold(value.Of(string(h)))
		case value.End > 0:
			value.End = l.end()
		case l.indent == 0 && len(l.text) > len(name) && l.text[len(name)] == ':' && strings.EqualFold(l.text[:len(name)], name):
			value = span{Start: l.start + len(name) + len(":"), End: l.end()}
		}
	}
	return unfold(value.Of(string(h)))
}

func unfold(value string) string {
	if !strings.Contains(value, "\n") {
		return strings.TrimSpace(value)
	}
	var joined strings.Builder
	word.WriteCollapsed(&joined, strings.TrimSpace(value))
	return joined.String()
}

// parameter returns a parameter of the Content-Type, or "". Unlike package mime, it takes a value that should have been quoted.
func (h header) parameter(name string) string {
	for field := range strings.SplitSeq(h.get("Content-Type"), ";") {
		if key, value, _ := strings.Cut(field, "="); strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.Trim(value, "\" \t")
		}
	}
	return ""
}

// cutParts yields the span of each part of a multipart, whose body runs from start to the end of the source.
// The first line like "--x" that has a part's header under it is the boundary, if the stated one has not come by then.
// So a boundary that was lost or garbled does not leave the parts to be read as text.
func cutParts(source string, start int, boundary string) iter.Seq[span] {
	return func(yield func(span) bool) {
		inPart := false
		for l := range lines(source, start) {
			mark, isMarked := strings.CutPrefix(l.text, "--")
			if isMarked && !inPart && phrases("content-").starts(lineAt(source, l.next).text) {
				boundary = mark
			}
			rest, isBoundary := strings.CutPrefix(mark, boundary)
			runsOn := rest != "" && rest != "--"
			if !isMarked || !isBoundary || boundary == "" || runsOn {
				continue
			}
			if inPart && !yield(span{Start: start, End: l.start}) || rest == "--" {
				return
			}
			start, inPart = l.next, true
		}
		if inPart {
			yield(span{Start: start, End: len(source)})
		}
	}
}

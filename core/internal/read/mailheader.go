package read

import (
	"strings"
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
}

// findHeaders returns the headers at an offset, passing over the "From " line of an mbox.
func findHeaders(source string, start int) headers {
	const peoplesFields, programsFields phrases = "from|to|cc|subject|sent|date", "received|return-path|message-id|mime-version|content-type"
	first := lineAt(source, start)
	if strings.HasPrefix(first.text, "From ") {
		start = first.next
	}
	h, hasProof := headers{span: span{Start: start, End: start}}, false
	for l := range lines(source, start) {
		name, isHeader := headerName(l.text)
		if l.text == "" || !isHeader && (l.indent == 0 || h.lines == 0) {
			break
		}
		h.End = l.next
		h.lines++
		if isHeader && l.indent == 0 && (peoplesFields.has(name) || programsFields.has(name)) {
			h.mailFields++
			hasProof = hasProof || programsFields.has(name) || hasAddress(l.text) && !strings.EqualFold(name, "subject")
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

// isEnvelope reports whether the line at an offset is the "From ada@example.com Mon Mar  2 09:14:00 2026" that starts a message in an mbox.
func isEnvelope(source string, start int) bool {
	l := lineAt(source, start)
	_, headerFollows := headerName(lineAt(source, l.next).text)
	return strings.HasPrefix(l.text, "From ") && hasTime(l.text) && headerFollows
}

// nextEnvelope returns where the next message of an mbox starts after an offset, or the length of the source.
func nextEnvelope(source string, start int) int {
	for {
		next := strings.Index(source[start:], "\nFrom ")
		if next < 0 {
			return len(source)
		}
		if start += next + len("\n"); isEnvelope(source, start) {
			return start
		}
	}
}

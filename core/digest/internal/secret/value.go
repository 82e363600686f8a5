package secret

import (
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// A reader finds where the values in a text end. It must be asked about them in order.
type reader struct {
	text string
	line span // the current line, without its line break
}

// moveTo makes the line that has an offset the current one. A long line is searched once, however many values it has.
func (r *reader) moveTo(offset int) {
	if offset > r.line.end || r.line.end == 0 {
		r.line = span{strings.LastIndexByte(r.text[:offset], '\n') + 1, r.endOfLine(offset)}
	}
}

func (r *reader) endOfLine(offset int) int {
	if n := strings.IndexByte(r.text[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(r.text)
}

// valueAt returns the value at the start of rest, which is the text after a name's operator.
// The value runs to its closing quote, or else to the end of the line.
func (r *reader) valueAt(name span, rest string) span {
	rest = trimBlanks(rest)
	start := len(r.text) - len(rest)
	r.moveTo(start)
	if startsQuote(rest) {
		if value, closed := r.quoted(start); closed {
			return r.unlessVariable(value)
		}
	}
	after, isVariable := cutVariable(rest)
	endsThere := after == "" || strings.Contains(" \t\n;&,)\"'`", after[:1]) || after == "." || strings.HasPrefix(after, ". ")
	if isVariable && endsThere {
		return span{}
	}
	// After these marks YAML, JSON and shells go on in the lines below.
	if onLine := r.text[start:r.line.end]; strings.Trim(onLine, "|>+-[{(\\* \t") == "" {
		if below := r.below(name); below.start < below.end && onLine == "" {
			return r.unlessVariable(below)
		} else if below.start < below.end {
			return span{start, below.end}
		}
	}
	return span{start, r.line.end}
}

func startsQuote(s string) bool {
	s = strings.TrimPrefix(s, `\`) // JSON inside a JSON string has \" for its quotes.
	return s != "" && strings.Contains("\"'`", s[:1])
}

// quoted returns the text inside the quote that opens at start. The quote is not closed if more of the value follows it, as in "a"b.
func (r *reader) quoted(start int) (inside span, closed bool) {
	quote := r.text[start : start+1]
	if quote == `\` {
		quote = r.text[start : start+2]
	} else if triple := strings.Repeat(quote, 3); strings.HasPrefix(r.text[start:], triple) {
		quote = triple
	}
	inside.start = start + len(quote)
	for inside.end = inside.start; ; inside.end += len(quote) {
		n := strings.Index(r.text[inside.end:], quote)
		if n < 0 {
			return span{}, false
		}
		inside.end += n
		if !strings.HasSuffix(r.text[inside.start:inside.end], `\`) || len(quote) > 1 && inside.end > r.line.end {
			break
		}
	}
	after := r.text[inside.end+len(quote):]
	return inside, after == "" || strings.Contains(" \t\n,;.)]}/>`", after[:1]) && !chars.StartsWord(strings.TrimPrefix(after, "."))
}

// below returns the value that starts under the current line. That is all the lines that are indented further than the name's,
// or the contents of a code fence, or a line with only one word.
func (r *reader) below(name span) span {
	rest := strings.TrimLeft(r.text[r.line.end:], " \t\n")
	start := len(r.text) - len(rest)
	first := r.text[start:r.endOfLine(start)]
	if fence := "```"; strings.HasPrefix(first, fence) && strings.HasSuffix(strings.TrimRight(r.text[name.end:r.line.end], "* "), ":") {
		code, _, _ := strings.Cut(rest[len(first):], fence)
		start += len(first) + len(code) - len(strings.TrimLeft(code, "\n"))
		return span{start, start + len(strings.Trim(code, "\n"))}
	}
	depth, end := indentOf(r.text[r.line.start:]), start
	offset := r.line.end
	for line := range strings.Lines(r.text[r.line.end:]) {
		if text := strings.TrimSpace(line); text != "" {
			if indentOf(line) <= depth && !strings.HasPrefix(line[indentOf(line):], "- ") || indentOf(line) < depth {
				break
			}
			end = offset + len(strings.TrimRightFunc(line, unicode.IsSpace))
		}
		offset += len(line)
	}
	if end == start && isLoneWord(first) {
		end += len(first)
	}
	return span{start, end}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isLoneWord reports whether a line is one word, and is not the next setting. Base64 ends in = too, but has lower-case letters.
func isLoneWord(line string) bool {
	word := strings.TrimRight(line, "=")
	isEmptyVariable := word != line && strings.ToUpper(word) == word
	isSetting := strings.Contains(word, "=") || strings.HasSuffix(word, ":") || isEmptyVariable
	return !isSetting && !strings.ContainsAny(line, " \t") && strings.ContainsFunc(line, chars.IsWord) && !strings.ContainsAny(line[:1], "[<`#")
}

// openingTag reports whether a name is that of an opening XML tag, and returns the whole name and where the content starts.
func (r *reader) openingTag(name span) (tag string, content int, ok bool) {
	start := name.start
	if before, hasPrefix := strings.CutSuffix(r.text[:start], ":"); hasPrefix {
		start = len(before) - nameChars.SpanBack(before)
	}
	after := r.text[name.end:r.line.end]
	endsName := strings.HasPrefix(after, ">") || strings.HasPrefix(after, " ")
	if !strings.HasSuffix(r.text[:start], "<") || !endsName {
		return "", 0, false
	}
	n := strings.IndexAny(after, "<>")
	if n < 0 || after[n] != '>' || strings.HasSuffix(after[:n], "/") {
		return "", 0, false
	}
	return r.text[start:name.end], name.end + n + 1, true
}

// tagContent returns the text up to the closing tag, or else up to the end of the line.
func (r *reader) tagContent(tag string, start int) span {
	for end := start; ; end++ {
		n := strings.IndexByte(r.text[end:], '<')
		if n < 0 {
			break
		}
		end += n
		if name, closes := strings.CutPrefix(r.text[end:], "</"); closes && chars.HasPrefixFold(name, tag) {
			return r.unlessVariable(span{start, end})
		}
		// Past this line the search ends at the first tag, so that no text is searched twice.
		if end > r.line.end && !strings.HasPrefix(r.text[end:], "<![CDATA[") {
			break
		}
	}
	return r.unlessVariable(span{start, r.line.end})
}

// unlessVariable returns the value, or an empty span if the value is blank or is only ${VAR}.
func (r *reader) unlessVariable(value span) span {
	if after, _ := cutVariable(strings.TrimSpace(r.text[value.start:value.end])); after == "" {
		return span{}
	}
	return value
}

// cutVariable returns the text after the ${VAR} that s starts with.
func cutVariable(s string) (after string, found bool) {
	if name, ok := strings.CutPrefix(s, "${"); ok && (chars.Letter | chars.Underscore).Starts(name) {
		if after, found = strings.CutPrefix(name[(chars.Alnum|chars.Underscore).Span(name):], "}"); found {
			return after, true
		}
	}
	return s, false
}

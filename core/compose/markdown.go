package compose

import (
	"cmp"
	"iter"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
)

// firstParagraph returns the lines of the first paragraph of body that is not a heading, or "" if there is none. Code fences,
// rules, comments, tables, MDX imports, rows of badges and a greeting are skipped, and other markup is kept as typed.
func firstParagraph(body string) string {
	paragraph, rest := cutParagraph(strings.TrimPrefix(body, byteOrderMark))
	if text := withoutGreeting(paragraph); text != "" {
		return text
	}
	next, _ := cutParagraph(rest)
	return cmp.Or(next, paragraph) // A greeting is better than nothing.
}

// cutParagraph returns the first paragraph of body, and what follows it.
func cutParagraph(body string) (paragraph, rest string) {
	lastCommentEnd := strings.LastIndex(body, commentEnd)
	for {
		paragraph, end := paragraphOrComment(body, lastCommentEnd)
		if paragraph != "" || end == 0 {
			return paragraph, body[end:]
		}
		body, lastCommentEnd = body[end:], lastCommentEnd-end
	}
}

// paragraphOrComment returns the first paragraph of body and the offset of its end. If an HTML comment comes first,
// it returns "" and the offset of the comment's end. If body has neither, it returns "" and 0.
// lastCommentEnd is the offset of the last --> in body. A comment that starts later is never closed, and counts as prose.
func paragraphOrComment(body string, lastCommentEnd int) (paragraph string, end int) {
	var start, lines int
	var inContainer, isProse bool
	for offset, raw := range unfencedLines(body) {
		line := strings.TrimSpace(raw)
		isComment := strings.HasPrefix(line, commentStart) && offset < lastCommentEnd
		mayBeTitle := lines == 1 || !inContainer
		switch {
		case isComment && lines == 0:
			return "", len(body) - len(skipComments(body[offset:]))
		case line == "" || markdown.HeadingLevel(line) > 0 || isComment:
			if lines > 0 && isProse {
				return body[start:end], end
			}
			lines = 0
		case lines > 0 && markdown.IsUnderline(line) && mayBeTitle:
			lines = 0 // what looked like a paragraph was a setext heading
		case lines == 0 && (markdown.IsRule(line) || isDecoration(line)):
		default:
			if lines == 0 {
				start, inContainer, isProse = offset, opensContainer(line), !markdown.IsModuleCode(line)
			}
			if lines == 1 && markdown.IsTableRule(line) {
				isProse = false
			}
			end = offset + len(raw)
			lines++
		}
	}
	if lines == 0 || !isProse {
		return "", 0
	}
	return body[start:end], end
}

// skipComments returns the text after the HTML comments that text starts with. It skips them all in one call,
// because searching for the end of the line again after each comment would take quadratic time.
func skipComments(text string) string {
	for {
		inside, opened := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "<!")
		if !opened || !strings.HasPrefix(inside, "--") {
			return text
		}
		_, after, closed := strings.Cut(inside, commentEnd) // The opener and the closer may share their dashes, as in <!-->.
		if !closed {
			return text
		}
		text = after
	}
}

// unfencedLines yields the lines of text with their offsets. A fenced code
// block, closed or not, comes as a single empty line.
func unfencedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset, fence := 0, ""
		for raw := range strings.Lines(text) {
			start, line := offset, strings.TrimSpace(raw)
			offset += len(raw)
			if fence != "" {
				if markdown.ClosesFence(line, fence) {
					fence = ""
				}
				continue
			}
			if fence = markdown.OpeningFence(line); fence != "" {
				raw = ""
			}
			if !yield(start, raw) {
				return
			}
		}
	}
}

// opensContainer reports whether a trimmed, non-empty line starts a list or a
// quote. A later line of dashes does not turn either into a setext heading.
func opensContainer(line string) bool { return markdown.ItemMarker(line) != "" || line[0] == '>' }

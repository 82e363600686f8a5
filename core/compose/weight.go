package compose

import "strings"

// The YAML parser has no limit on its memory. It queues every token that might
// be part of a key, and so takes 50 MiB for 64 KiB of one-letter items. Front
// matter is therefore weighed before it is parsed. A unit of weight is about
// one token, and costs the parser under 1 KiB.
const (
	// maxRecordWeight admits 5,000 keys, 1,300 links or 64 KiB of prose.
	maxRecordWeight = 11_000

	// maxSchemasWeight is what is left for a DB.md, whose front matter is a few lines.
	maxSchemasWeight = 2_500
)

// checkWeight refuses a block that could cost more than limit to parse. It
// counts punctuation marks and the runs of text between them. It cannot tell
// which marks are quoted, so it errs on the heavy side.
func checkWeight(block string, firstLine, limit int) error {
	weight, line := 0, firstLine
	lineStart, inText := true, false
	for i, r := range block {
		// The prefix that this directive declares is copied into every tag.
		if lineStart && strings.HasPrefix(block[i:], "%TAG") {
			return parseErrorf(line, ErrMalformed, "%%TAG directives are not supported")
		}
		if mark := markWeight(block[i:], lineStart); mark > 0 {
			weight += mark
			inText = false
		} else if !inText && r != ' ' && !isYAMLBreak(r) {
			weight++
			inText = true
		}
		if weight > limit {
			return parseErrorf(line, ErrTooLarge, "too many keys, items and punctuation marks")
		}
		lineStart = isYAMLBreak(r) || r == '\uFEFF'
		if r == '\n' {
			line++
		}
	}
	return nil
}

// markWeight returns the weight of the mark that rest starts with, or 0 for text.
func markWeight(rest string, lineStart bool) int {
	switch rest[0] {
	case ',', '?': // an item can bring a key and a value of no text
		return 2
	case ':', '[', ']', '{', '}', '"', '\'', '#', '&', '*', '!', '|', '>':
		return 1
	case '-': // unless it joins two words
		if len(rest) == 1 || rest[1] <= ' ' || rest[1] > '~' {
			return 1
		}
	case '.': // as in ..., which ends a document
		if lineStart {
			return 1
		}
	}
	return 0
}

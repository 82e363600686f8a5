package compose

import "strings"

// The YAML parser has no limit on its memory. It queues every token that might
// be part of a key, and so takes 50 MiB for 64 KiB of one-letter items. Front
// matter is therefore given a weight, an estimate of its number of tokens,
// before it is parsed. A unit of weight costs the parser under 1 KiB.
const (
	// maxRecordWeight admits 5,000 keys, 1,300 links or 64 KiB of prose.
	maxRecordWeight = 11_000

	// maxSchemasWeight is lower, because a DB.md shares a request's memory with a record and has only a few lines of front matter.
	maxSchemasWeight = 2_500
)

// checkWeight refuses a block that could cost more than limit to parse. It
// counts punctuation marks and the runs of text between them. It cannot tell
// which marks are quoted, so it overestimates.
func checkWeight(block string, firstLine, limit int) error {
	weight, line := 0, firstLine
	lineStart, inText := true, false
	for i, r := range block {
		// The parser copies this directive's prefix into every tag, which the weight does not account for.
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
	case ',', '?': // Either mark can imply an empty key and an empty value.
		return 2
	case ':', '[', ']', '{', '}', '"', '\'', '#', '&', '*', '!', '|', '>':
		return 1
	case '-': // A hyphen that joins two words is text.
		if len(rest) == 1 || rest[1] <= ' ' || rest[1] > '~' {
			return 1
		}
	case '.': // A line that starts with ... ends a document.
		if lineStart {
			return 1
		}
	}
	return 0
}

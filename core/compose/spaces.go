package compose

import (
	"strings"
	"unicode"
)

// noBreakSpaces look like spaces, but to YAML they are letters.
const noBreakSpaces = "\u00a0\u2007\u202f"

// checkSpaces refuses a no-break space where YAML needs a space: in a line's indentation, after its dash, or
// beside its key's colon. In those places a no-break space breaks the YAML, or silently changes the key.
// Inside a value, a no-break space is ordinary text.
func checkSpaces(block string, firstLine int) error {
	if !strings.ContainsAny(block, noBreakSpaces) {
		return nil
	}
	number, textIndent := firstLine, -1 // A line that is indented beyond textIndent goes on with a value.
	for line := range strings.Lines(block) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if isText := textIndent >= 0 && (indent > textIndent || strings.TrimSpace(line) == ""); !isText {
			syntax, value := cutSyntax(line)
			if i := strings.IndexAny(syntax, noBreakSpaces); i >= 0 {
				return parseErrorf(number, ErrMalformed, "a no-break space (%U) stands where a plain space is needed", []rune(syntax[i:])[0])
			}
			textIndent = -1
			if value = strings.TrimSpace(value); value != "" && !strings.ContainsAny(value[:1], "#&!") {
				textIndent = valueIndent(line, syntax)
			}
		}
		number++
	}
	return nil
}

// valueIndent returns the indentation beyond which a line goes on with the value of this one. That is the key's, or else the dash's.
func valueIndent(line, syntax string) int {
	if strings.HasSuffix(syntax, ":") {
		return len(line) - len(strings.TrimLeft(line, " -"))
	}
	return max(strings.LastIndexByte(syntax, '-'), len(syntax)-len("  "))
}

// cutSyntax splits a line into YAML's syntax and the value. The syntax is the indentation, any list dashes,
// and a one-word key with its colon and any no-break spaces after the colon.
func cutSyntax(line string) (syntax, value string) {
	value = strings.TrimLeftFunc(line, func(r rune) bool { return r == '-' || unicode.IsSpace(r) })
	afterKey := strings.TrimLeftFunc(value, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
	})
	afterColon, found := strings.CutPrefix(strings.TrimLeftFunc(afterKey, unicode.IsSpace), ":")
	// French has a no-break space before a colon. In an item such as "- Note : vu", that is text rather than a mistyped key.
	isItem := strings.HasPrefix(strings.TrimSpace(line), "-")
	if isFrench := strings.TrimLeft(afterKey, noBreakSpaces) != afterKey; found && (!isItem || !isFrench) {
		value = strings.TrimLeft(afterColon, noBreakSpaces)
	}
	return line[:len(line)-len(value)], value
}

package digest

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// yamlString returns one line of text as a YAML scalar that reads back as the
// same string under YAML 1.1 and 1.2. It is quoted only when it has to be.
func yamlString(s string) string {
	if isPlainYAML(s) && !looksTyped(s) {
		return s
	}
	// Go's escapes are a subset of YAML's. A viewer that does not support front
	// matter renders the value as Markdown, so < is escaped to keep HTML out.
	return strings.ReplaceAll(strconv.Quote(s), "<", `\x3c`)
}

func isPlainYAML(s string) bool {
	return strings.IndexAny(s, "-+.?:,[]{}#&*!|>'\"%@`") != 0 &&
		!strings.Contains(s, ": ") && !strings.HasSuffix(s, ":") &&
		!strings.Contains(s, " #") && !strings.Contains(s, "<") &&
		!strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) })
}

// looksTyped reports whether some YAML parser might take s, unquoted, for
// null, a boolean, a number or a date.
func looksTyped(s string) bool {
	switch s = strings.ToLower(s); s {
	case "", "~", "=", "null", "true", "false", "yes", "no", "y", "n", "on", "off":
		return true
	}
	if !chars.Digit.Starts(s) {
		return false
	}
	s = strings.ReplaceAll(s, "_", "")
	hasRadix := len(s) > 1 && s[0] == '0' && strings.Contains("xob", s[1:2])
	return hasRadix || strings.Trim(s, "0123456789.,:+-etz ") == ""
}

// inlineText returns s on one line, as Markdown that shows it literally.
func inlineText(s string) string {
	return rewrite(showControls(collapse(s)), escapeMarkup)
}

// escapeMarkup is the [rule] of inlineText. It leaves a mark alone where it
// cannot be markup, so that paths and URLs can be copied from the raw page.
func escapeMarkup(text string, i int) (n int, with string) {
	before, after := text[:i], text[i+1:]
	afterSpace := before == "" || strings.HasSuffix(before, " ")
	var isMarkup bool
	switch text[i] {
	case '<':
		return 1, "&lt;"
	case '>':
		return 1, "&gt;"
	case '&':
		if name := strings.TrimPrefix(after, "#"); strings.HasPrefix(name[chars.Alnum.Span(name):], ";") {
			return 1, "&amp;"
		}
	case '\\', '`', '*', '[', ']':
		isMarkup = true
	case '_':
		isMarkup = !chars.Alnum.Ends(before) || !chars.Alnum.Starts(after)
	case '~': // A tilde after a space cannot close a strikethrough.
		isMarkup = !afterSpace
	case '#': // A run of # at the end of a heading would be dropped as its closing sequence.
		isMarkup = after == "" && (afterSpace || strings.HasSuffix(before, "#"))
	}
	if !isMarkup {
		return 0, ""
	}
	return 1, `\` + text[i:i+1]
}

// itemText is inlineText for the start of a list item, where #, +, - and "1." would also be markup.
func itemText(s string) string {
	s = inlineText(s)
	n, marks := chars.Digit.Span(s), "#+-"
	if n > 0 {
		marks = ".)"
	}
	if n < len(s) && strings.Contains(marks, s[n:n+1]) {
		return s[:n] + `\` + s[n:]
	}
	return s
}

// codeSpan returns s on one line, in backticks.
func codeSpan(s string) string {
	s = showControls(collapse(s))
	ticks := backticksAround(s, 1)
	if len(ticks) > 1 { // s may start or end with a backtick
		return ticks + " " + s + " " + ticks
	}
	return ticks + s + ticks
}

// codeBlock returns s in a fence that nothing in s can close.
func codeBlock(s string) string {
	fence := backticksAround(s, 3)
	return fence + "text\n" + showControls(s) + "\n" + fence
}

// backticksAround returns a run of at least n backticks that is longer than any in s.
func backticksAround(s string, n int) string {
	run := 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		n = max(n, run+1)
	}
	return strings.Repeat("`", n)
}

// showControls replaces the control characters that a terminal would obey with
// visible ones, such as ␛.
func showControls(s string) string {
	const controlPictures = '\u2400' // Unicode's Control Pictures block is in the order of ASCII.
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return controlPictures + r
		}
		return unicode.ReplacementChar
	}, s)
}

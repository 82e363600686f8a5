package read

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These functions look for a clear sign of a format. They run on every text whose format is not
// given, so each looks only at the start, or only where a fast search has found something.

// LooksLikeHTML reports whether a text is a page, or is made of paragraphs in tags from end to end.
func LooksLikeHTML(source string) bool {
	text := word.TrimRight(word.TrimLeft(source))
	if !strings.HasPrefix(text, "<") {
		return false
	}
	const headBytes = 2000
	head := text[:min(len(text), headBytes)]
	if phrases("<!doctype html|<html|<head>|<body").starts(head) || phrases("<!--|<?xml").starts(head) && phrases("<!doctype html|<html").countIn(head) > 0 {
		return true
	}
	// A README may start and end with tags too, but it has a heading or code in Markdown between them.
	isMarkdown := strings.Contains(text, "\n# ") || strings.Contains(text, "\n## ") || strings.Contains(text, "\n```")
	hasBlocks := slices.ContainsFunc([]string{"</p>", "</P>", "</div>", "</li>", "</h1>", "</article>"}, func(tag string) bool { return strings.Contains(text, tag) })
	return strings.HasSuffix(text, ">") && hasBlocks && !isMarkdown
}

// LooksLikeSubtitles reports whether a text starts as WebVTT does, or with a cue.
func LooksLikeSubtitles(source string) bool {
	first := nextFilled(source, 0)
	return strings.HasPrefix(first.text, "WEBVTT") || isTiming(first.text) || isTiming(lineAt(source, first.next).text)
}

// LooksLikeEmail reports whether a text has mail headers, introduces an earlier message, or signs off above a disclaimer.
func LooksLikeEmail(source string) bool {
	// A reply's own words come first, and are not long. A book that quotes a letter must not lose all that follows.
	const maxOwnBytes = 8 << 10
	if hasMailHeaders(source) {
		return true
	}
	signedOff := false
	for l := range lines(source, 0) {
		switch {
		case l.start > maxOwnBytes:
			return false
		case l.text == "":
		case len(l.text) <= len("mit freundlichen grüßen,") && (l.text == "--" || isSignOff(l.text)):
			signedOff = true
		case signedOff && isDisclaimer(paragraphAt(source, l).of(source)):
			return true
		case l.text[0] == '-' || strings.Contains(l.text, ":") || strings.Contains(l.text, "："):
			if _, found := historyIntro(source, l); found {
				return true
			}
		}
	}
	return false
}

// LooksLikeTranscript reports whether the start of a text is mostly turns, of speakers who speak again.
func LooksLikeTranscript(source string) bool {
	const maxLines, maxPreamble = 60, 12
	var names []string
	filled, turns, returns := 0, 0, 0
	for l := range lines(source, 0) {
		if l.text == "" {
			continue
		}
		filled++
		if filled > maxLines || filled > maxPreamble && turns == 0 {
			break
		}
		name, _, isTurn := cutTurn(l)
		switch {
		case !isTurn || l.indent > 0:
			continue
		case !slices.Contains(names, name.text):
			names = append(names, name.text)
		default:
			returns++
		}
		turns++
	}
	// Headers and glossaries have labels too, but each only once.
	return len(names) >= 2 && 4*turns >= filled && 4*returns >= turns && (returns >= 2 || returns == 1 && turns == filled)
}

// LooksLikePages reports whether a text has form feeds, or often breaks words at the ends of its lines.
func LooksLikePages(source string) bool {
	// Wrapped prose breaks a line after a real hyphen now and then, but not in one line of this many.
	const maxLinesPerBreak = 40
	if strings.Contains(source, "\f") || strings.Contains(source, softHyphen+"\n") || strings.Contains(source, softHyphen+"\r") {
		return true
	}
	broken := 0
	for _, ending := range [...]string{"-\n", "-\r\n", "‐\n"} {
		for before, rest, found := strings.Cut(source, ending); found; before, rest, found = strings.Cut(rest, ending) {
			if endsWith(before, word.Lower) && startsWith(strings.TrimLeft(rest, " "), word.Lower) {
				broken++
			}
		}
	}
	return broken >= 2 && broken*maxLinesPerBreak >= strings.Count(source, "\n")
}

package read

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These functions look for a clear sign of a format. They run on every text whose format is not
// given, so each looks only at the start, or only where a fast search has found something.

// detectFormat chooses the format for [Auto].
func detectFormat(text string) Format {
	// A tag, a time, a header and a speaker's name each come with one of these marks.
	hasLabels := strings.Contains(text, ":") || strings.Contains(text, "：") || strings.Contains(text, "<")
	switch {
	case hasLabels && looksLikeHTML(text):
		return HTML
	case hasLabels && looksLikeSubtitles(text):
		return Subtitles
	case hasLabels && looksLikeEmail(text):
		return Email
	case looksLikeMarkdown(text):
		return Markdown
	case looksLikePages(text):
		return Pages
	case hasLabels && looksLikeTranscript(text):
		return Transcript
	}
	return Text
}

// looksLikeHTML reports whether a text is a page, or is made of paragraphs in tags from end to end.
func looksLikeHTML(source string) bool {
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

// looksLikeMarkdown reports whether a text has a table's rule under a header, or both fenced code and a heading outside it.
func looksLikeMarkdown(source string) bool {
	if !strings.Contains(source, "|") && !strings.Contains(source, "```") || strings.Contains(source, "\f") {
		return false
	}
	var above, fence string
	hasFence, hasHeading := false, false
	for l := range lines(source, 0) {
		switch {
		case fence != "":
			if markdown.ClosesFence(l.text, fence) {
				fence, hasFence = "", true
			}
		case markdown.IsTableRule(l.text) && (strings.Contains(l.text, "--") || l.text[0] == '|') && cellsOf(above) == cellsOf(l.text) && strings.Contains(above, "|"):
			return true
		default:
			fence, hasHeading = markdown.OpeningFence(l.text), hasHeading || l.indent == 0 && markdown.HeadingLevel(l.text) > 0
		}
		above = l.text
	}
	return hasFence && hasHeading
}

func cellsOf(row string) int { return strings.Count(strings.Trim(row, "|"), "|") + 1 }

// looksLikeSubtitles reports whether a text starts as WebVTT does, or with a cue.
func looksLikeSubtitles(source string) bool {
	first := nextNonBlank(source, 0)
	return strings.HasPrefix(first.text, "WEBVTT") || isTiming(first.text) || isTiming(lineAt(source, first.next).text)
}

// looksLikeEmail reports whether a text has real mail headers, or introduces an earlier message with an address or a time of day.
func looksLikeEmail(source string) bool {
	// A reply's own words come first, and are not long. So a book that quotes a mail is not taken for a mail.
	const maxOwnBytes = 8 << 10
	first := nextNonBlank(source, 0)
	if headers := findHeaders(source, first.start); headers.areReal {
		return true
	}
	for l := range lines(source, first.next) {
		if l.start > maxOwnBytes {
			break
		}
		if _, found := historyIntro(source, l); found {
			return true
		}
	}
	_, found := historyIntro(source, first)
	return found
}

// looksLikeTranscript reports whether the start of a text is mostly turns, of speakers who speak again.
func looksLikeTranscript(source string) bool {
	const maxLines, maxPreamble = 60, 12
	var names []string
	nonBlank, turns, repeats := 0, 0, 0
	for t := range turnLines(source) {
		nonBlank++
		if nonBlank > maxLines || nonBlank > maxPreamble && turns == 0 {
			break
		}
		switch {
		case t.name.text == "" || t.isIndented:
			continue
		case !slices.Contains(names, t.name.text):
			names = append(names, t.name.text)
		default:
			repeats++
		}
		turns++
	}
	speakAgain := repeats >= 2 || repeats == 1 && turns == nonBlank
	// Headers and glossaries have labels too, but each only once.
	return len(names) >= 2 && 4*turns >= nonBlank && 4*repeats >= turns && speakAgain
}

// looksLikePages reports whether a text has form feeds, or often breaks words at the ends of its lines.
func looksLikePages(source string) bool {
	// Wrapped prose breaks a line after a real hyphen now and then, but not in one line of this many.
	const maxLinesPerBreak = 40
	if strings.Contains(source, "\f") || strings.Contains(source, softHyphen+"\n") || strings.Contains(source, softHyphen+"\r") {
		return true
	}
	broken := 0
	for _, ending := range [...]string{"-\n", "-\r\n", "‐\n"} {
		for before, rest, found := strings.Cut(source, ending); found; before, rest, found = strings.Cut(rest, ending) {
			if word.EndsWith(before, word.Lower) && word.StartsWith(strings.TrimLeft(rest, " "), word.Lower) {
				broken++
			}
		}
	}
	return broken >= 2 && broken*maxLinesPerBreak >= strings.Count(source, "\n")
}

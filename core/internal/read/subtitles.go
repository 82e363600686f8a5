package read

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// readSubtitles reads SRT, WebVTT or SBV. The cues are joined, so that a sentence can run through several.
func readSubtitles(out *builder) {
	r, source := cueReader{out: out}, out.source
	inCue, hasTimings := false, strings.Contains(source, "-->")
	for l := range lines(source, 0) {
		switch {
		case isTiming(l.text):
			inCue, r.cueStart = true, true
		case l.text == "":
			// A line of spaces does not end a cue: automatic captions start each cue with such a line.
			inCue = inCue && strings.Trim(source[l.start-l.indent:l.start], "\r") != ""
		case word.IsNumber(l.text) && isTiming(lineAt(source, l.next).text):
		case inCue || !hasTimings:
			r.readLine(l)
		case !isCueHeader(source, l):
			inCue = true // A blank line has got into the cue.
			r.readLine(l)
		}
	}
}

// isCueHeader reports whether a line outside any cue is a cue's name, or in a block that WebVTT does not show.
func isCueHeader(source string, l line) bool {
	const hiddenBlocks phrases = "webvtt|note|style|region"
	before := source[max(0, l.start-l.indent-len("\n\r\n")) : l.start-l.indent]
	startsBlock := l.start == l.indent || strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")
	first, _ := word.Cut(l.text)
	isHidden := hiddenBlocks.has(first) && first == strings.ToUpper(first)
	return !startsBlock || isHidden || isTiming(lineAt(source, l.next).text)
}

// isTiming reports whether a line starts like "00:00:01,000 --> 00:00:03,500", or is like SBV's "0:00:01.000,0:00:03.500".
func isTiming(text string) bool { return cueStart(text) != "" }

// cueStart returns the first time of a line that is a cue's timing, or "".
func cueStart(text string) string {
	rest := strings.TrimLeft(text, "0123456789:,. ")
	times := text[:len(text)-len(rest)]
	if end, hasArrow := strings.CutPrefix(rest, "-->"); hasArrow && strings.Contains(times, ":") && word.StartsWith(word.TrimLeft(end), word.Digit) {
		return word.TrimRight(times)
	}
	if start, end, _ := strings.Cut(times, ","); rest == "" && strings.Count(start, ":") == 2 && strings.Count(end, ":") == 2 && strings.Contains(start, ".") {
		return start
	}
	return ""
}

type cueReader struct {
	out     *builder
	speaker string
	// Rolling captions show each line again in the next cue or two, or show it growing.
	recent   [3][]byte // the last lines as they were shown, the newest first
	shown    []byte    // the current line as it is shown
	cueStart bool
}

func (r *cueReader) readLine(l line) {
	name, l := cutVoice(l)
	// A dash or an arrow marks a change of speaker, unless it is a minus sign.
	if spoken := strings.TrimLeft(l.text, "->– "); !word.StartsWith(spoken, word.Digit) || strings.HasSuffix(l.text[:len(l.text)-len(spoken)], " ") {
		l = l.skip(len(l.text) - len(spoken))
	}
	if strings.HasPrefix(l.text, "&gt;&gt;") {
		l = l.skip(len("&gt;&gt;"))
	}
	if label, speech, ok := cutLabel(l); ok && name.text == "" && r.cueStart && word.StartsWith(speech.text, word.Alnum|word.Han) {
		name, l = label, speech
	}
	r.cueStart = false
	repeated := r.countRepeated(l)
	if repeated == len(r.shown) {
		return
	}
	if name.text != "" && name.text != r.speaker {
		r.speaker = name.text
		r.out.startTurn(name)
	}
	r.out.space()
	for part := range spokenParts(l) {
		skipped := min(repeated, part.End-part.Start)
		repeated -= skipped
		r.out.copyDecoded(span{Start: part.Start + skipped, End: part.End})
	}
}

// countRepeated returns how many bytes of a line's words have been shown before, and remembers the line.
func (r *cueReader) countRepeated(l line) (repeated int) {
	r.shown = r.shown[:0]
	for part := range spokenParts(l) {
		r.shown = append(r.shown, part.Of(r.out.source)...)
	}
	if len(bytes.TrimSpace(r.shown)) == 0 || slices.ContainsFunc(r.recent[:], func(old []byte) bool { return bytes.Equal(old, r.shown) }) {
		return len(r.shown)
	}
	if rest, grew := bytes.CutPrefix(r.shown, r.recent[0]); grew && bytes.HasPrefix(rest, []byte(" ")) {
		repeated = len(r.recent[0])
	}
	r.recent = [...][]byte{append(r.recent[2][:0], r.shown...), r.recent[0], r.recent[1]}
	return repeated
}

// cutVoice returns the name in a line that starts with <v Name>, and the rest of the line.
func cutVoice(l line) (name, rest line) {
	tag, _, closed := strings.Cut(l.text, ">")
	space := strings.IndexAny(tag, " \u00a0")
	if !closed || space < 0 || !phrases("<v |<v\u00a0|<v.").starts(tag) {
		return line{}, l
	}
	return l.first(len(tag)).skip(space), l.skip(len(tag) + len(">"))
}

// spokenParts yields the parts of a line that are not tags, styles, music symbols or [sounds].
func spokenParts(l line) iter.Seq[span] {
	return func(yield func(span) bool) {
		text := l.text
		if strings.HasPrefix(text, "(") && strings.IndexByte(text, ')') == len(text)-1 {
			return
		}
		start, hasSpeech := 0, false
		for at := 0; at < len(text); {
			size := unspokenLength(text[at:])
			isBracketInSpeech := text[at] == '[' && hasSpeech
			if isBracketInSpeech && (at+size < len(text) || word.EndsWith(text[:at], word.Alnum)) {
				size = 0 // Words in brackets are part of the line if they are in the middle of it, or touch a word.
			}
			hasSpeech = hasSpeech || size == 0 && text[at] != ' '
			if size > 0 && !yield(span{Start: l.start + start, End: l.start + at}) {
				return
			}
			at += max(size, 1)
			if size > 0 {
				start = at
			}
		}
		yield(span{Start: l.start + start, End: l.end()})
	}
}

// unspokenLength returns the length of the tag, style, note or sound that text starts with, or 0.
func unspokenLength(text string) int {
	const openers, closers = "<{[", ">}]"
	if strings.HasPrefix(text, "♪") || strings.HasPrefix(text, "♫") {
		return len("♪")
	}
	kind := strings.IndexByte(openers, text[0])
	isPlainAngle := text[0] == '<' && !startsTag(text) && !hasTime(text[:min(len(text), len("<00:00"))])
	isPlainBrace := text[0] == '{' && !phrases(`{\|{y:|{c:`).starts(text)
	if kind < 0 || isPlainAngle || isPlainBrace {
		return 0
	}
	if end := 1 + strings.IndexAny(text[1:], openers+closers); end > 0 && text[end] == closers[kind] {
		return end + 1
	}
	return 0
}

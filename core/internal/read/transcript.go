package read

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A speaker's name has at most this many words and bytes.
const maxNameWords, maxNameBytes = 4, 48

// minWrappedBytes is the shortest line that may have ended only for lack of room.
const minWrappedBytes = 50

// notices are what a chat program writes in place of a message.
const notices phrases = "<media omitted>|image omitted|video omitted|audio omitted|sticker omitted|gif omitted|document omitted|" +
	"<attached:|this message was deleted|you deleted this message|missed voice call|missed video call|" +
	"messages and calls are end-to-end encrypted|your security code with|" +
	"joined #|started transcription|stopped transcription|pinned a message|<medien ausgeschlossen>|<médias omis>|<multimedia omitido>|" +
	"<mídia oculta>|<media omessi>|<media weggelaten>|<без медиафайлов>"

// Transcript reads a meeting or a chat as turns, each with its speaker's name.
func Transcript(source string) *Document {
	out := newBlocks(source)
	var speaker line                 // It is written when its first words come, so that a notice leaves no name behind.
	afterBlank, previous := false, 0 // previous is the length of the last line that was kept
	for l := range lines(source, 0) {
		name, speech, isTurn := cutTurn(l)
		if isTurn {
			speaker = name
		}
		switch {
		case speech.text == "" || isNotice(speech.text):
			afterBlank = true
			continue
		case !isTurn && isSystemLine(l, speech):
			continue
		case speaker.text != "":
			out.startTurn(speaker)
			speaker = line{}
		case afterBlank || !startsWith(speech.text, word.Lower) && previous < minWrappedBytes:
			out.start(split.Paragraph)
		}
		afterBlank, previous = false, len(l.text)
		out.space()
		out.copy(speech.span())
	}
	return out.document(nil)
}

// startTurn adds a speaker's name, and has the next text start what they say.
func (b *builder) startTurn(name line) {
	colon := ":"
	if strings.HasPrefix(b.source[name.span().end:], "：") {
		colon = "："
	}
	b.start(split.Speaker)
	b.copy(name.span())
	b.put(span{name.span().end, name.span().end}, colon)
	b.start(split.Paragraph)
}

// cutTurn returns the name that a line starts a turn with, and what is said on that line. It knows
// "Ada: hello", "<ada> hello", either after a time, and "Ada Hale  10:02" on a line of its own.
func cutTurn(l line) (name, speech line, ok bool) {
	l = cutTimestamp(l)
	if nick, _, closed := strings.Cut(l.text[:min(len(l.text), maxNameBytes)], "> "); closed && nick[:min(1, len(nick))] == "<" && !strings.Contains(nick, " ") {
		return l.first(len(nick)).skip(len("<")), l.skip(len(nick) + len(">")), true
	}
	if name, ok := nameBeforeTime(l); ok {
		return name, line{}, true
	}
	return cutLabel(l)
}

// cutLabel splits "Ada Hale: hello" or "Ada Hale (10:02): hello". Without a label, the speech is the whole line.
func cutLabel(l line) (name, speech line, ok bool) {
	for i, r := range l.text {
		isColon := r == '：' || r == ':' && (i+1 == len(l.text) || startsWith(l.text[i+1:], word.Space) || strings.HasPrefix(l.text[i:], ":**"))
		if i > 2*maxNameBytes || isColon && i == 0 {
			break
		}
		if !isColon {
			continue
		}
		name, speech = l.first(i), l.skip(i+utf8.RuneLen(r))
		if timed, ok := nameBeforeTime(name); ok {
			name = timed
		}
		if strings.HasPrefix(name.text, "**") { // a name in bold
			name = name.first(len(strings.TrimRight(name.text[2:], "*")) + 2).skip(2)
			speech = speech.skip(len(speech.text) - len(strings.TrimLeft(speech.text, "*")))
		}
		if isName(name.text) {
			return name, speech, true
		}
		break
	}
	return line{}, l, false
}

// isName tells a speaker from the start of a sentence such as "The plan is: wait".
func isName(text string) bool {
	if text == "" || len(text) > maxNameBytes || !startsWith(strings.TrimLeft(text, "+@~"), word.Alnum|word.Han) || strings.ContainsAny(text, `;!?"=/<>，。`) {
		return false
	}
	words, lowerCase := 0, 0
	for piece := range strings.FieldsSeq(text) {
		words++
		if startsWith(piece, word.Lower) && !phrases("van|von|der|den|de|del|da|di|la|le|bin|al|of").has(piece) {
			lowerCase++
		}
	}
	return words <= maxNameWords+strings.Count(text, "+") && (lowerCase == 0 || words == 1)
}

// timeMarks are the characters of dates and times, and of the marks around them.
const timeMarks = "0123456789:/.,-[]() \t\u202f\u200e"

func hasTime(text string) bool {
	colon := strings.IndexByte(text, ':')
	return colon > 0 && endsWith(text[:colon], word.Digit) && startsWith(text[colon+1:], word.Digit)
}

// cutTimestamp returns a line without the "[10:02]" or "03/04/2026, 9:00 PM -" that it starts with.
func cutTimestamp(l line) line {
	size := len(l.text) - len(strings.TrimLeft(l.text, timeMarks))
	if size > 0 && strings.HasPrefix(l.text[size:], "T") && startsWith(l.text[size+1:], word.Digit) { // 2026-03-04T10:02
		size = len(l.text) - len(strings.TrimLeft(l.text[size+1:], timeMarks+"Z"))
	}
	if phrases("am |pm |am]|pm]").starts(l.text[size:]) {
		size = len(l.text) - len(strings.TrimLeft(l.text[size+len("am"):], "]- \u200e"))
	}
	if size < len(l.text) {
		size = strings.LastIndexAny(l.text[:size], " \t]") + 1 // A name may start with a digit or a bracket.
	}
	if !hasTime(l.text[:size]) {
		return l
	}
	return l.skip(size)
}

// nameBeforeTime returns the name in "Ada Hale  10:02 AM", "Ada Hale (0:03)" or "Ada — Today at 10:02".
func nameBeforeTime(l line) (name line, ok bool) {
	if len(l.text) > 2*maxNameBytes {
		return line{}, false
	}
	text := strings.TrimRight(l.text, ")]")
	if phrases("am|pm").ends(text) {
		text = text[:len(text)-len("am")]
	}
	before := strings.TrimRight(text, timeMarks)
	if !hasTime(text[len(before):]) {
		return line{}, false
	}
	// The 1 of "Speaker 1  0:03" is part of the name.
	if number, _, _ := strings.Cut(strings.TrimLeft(text[len(before):], " "), " "); isNumber(number) && strings.HasPrefix(text[len(before):], " ") {
		before = text[:strings.Index(text[len(before):], number)+len(before)+len(number)]
	}
	before, _, _ = strings.Cut(before, " —")
	return l.first(len(before)), isName(word.TrimRight(before))
}

// isNotice reports whether a message is the program's, or only a note of a sound.
func isNotice(speech string) bool {
	const maxNoticeBytes = 200
	marked := strings.HasPrefix(speech, "\u200e") // WhatsApp starts its own lines with this mark.
	bracketedOnly := unspokenLength(speech) == len(speech)
	return marked || bracketedOnly || len(speech) <= maxNoticeBytes && notices.starts(speech)
}

// isSystemLine reports whether a line that has no speaker is the program's: it has a date of its own,
// or the mark that IRC gives its notices, or says who came or went.
func isSystemLine(l, text line) bool {
	stamp := l.text[:text.start-l.start]
	const marks, comings phrases = "*** |-!- |--> |<-- ", " joined the meeting| left the meeting| joined the channel| left the channel| has joined| has left| started transcription| stopped transcription"
	hasDate := strings.Count(stamp, "/") == 2 || strings.Count(stamp, ".") == 2 || strings.Count(stamp, "-") >= 2
	return hasDate || marks.starts(text.text) || stamp != "" && strings.HasPrefix(text.text, "* ") || comings.ends(strings.TrimSuffix(text.text, "."))
}

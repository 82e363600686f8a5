package read

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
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

// readTranscript reads a meeting or a chat as turns, each with its speaker's name.
func readTranscript(out *builder) {
	var speaker line // The name is written only when the speaker's first words come, so that a notice leaves no name behind.
	startsParagraph := true
	for t := range turnLines(out.source) {
		if out.isFull() {
			return
		}
		if t.name.text != "" {
			speaker = t.name
		}
		switch {
		case t.speech.text == "":
			startsParagraph = true
			continue
		case t.isNotice:
			out.start(outline.Kind{Standing: outline.Aside})
		case speaker.text != "":
			out.startTurn(speaker)
			speaker = line{}
		case t.afterBlank, out.current.Standing == outline.Aside, startsParagraph && !word.StartsWith(t.speech.text, word.Lower):
			out.start(outline.Kind{})
		}
		out.space()
		out.copy(t.speech.span())
		startsParagraph = t.length < minWrappedBytes
	}
}

// startTurn adds a speaker's name, and makes the next text start what they say.
func (b *builder) startTurn(name line) {
	b.start(outline.Kind{Role: outline.Speaker})
	b.copyDecoded(name.span())
	if strings.HasPrefix(b.source[name.end():], "：") {
		b.putMark("：")
	} else {
		b.putMark(":")
	}
	b.start(outline.Kind{})
}

// A turnLine is a line of a transcript that is not blank.
type turnLine struct {
	name       line // empty unless the line starts a turn
	speech     line
	length     int
	isNotice   bool // The chat program wrote the line.
	isIndented bool
	afterBlank bool
}

// turnLines yields the lines of a transcript. A name and a time on the line below it are yielded as one line.
func turnLines(source string) iter.Seq[turnLine] {
	return func(yield func(turnLine) bool) {
		// In a chat whose messages have dates, a line without a date continues the message, even if it starts like "Note:".
		inDatedChat, afterBlank, usual := false, false, findStampShape(source)
		for at := 0; at < len(source); {
			l := lineAt(source, at)
			if at = l.next; l.text == "" {
				afterBlank = true
				continue
			}
			text := l
			if strings.Contains(l.text, ":") {
				text = cutTimestamp(l, usual)
			}
			stamp := l.text[:text.start-l.start]
			t := turnLine{speech: text, length: len(l.text), isIndented: l.indent > 0, afterBlank: afterBlank}
			if next := lineAt(source, at); len(l.text) <= maxNameBytes && isTime(next.text) && !isTime(l.text) && !split.Terminated(l.text) {
				t.name, t.speech, at = l, line{}, next.next
			} else if stamp != "" || !inDatedChat {
				t.name, t.speech = cutTurn(text, stamp)
				inDatedChat = hasDate(stamp)
			}
			t.isNotice = isNotice(t.speech.text) || t.name.text == "" && isSystemLine(stamp, text.text)
			if afterBlank = false; !yield(t) {
				return
			}
		}
	}
}

// cutTurn splits a line, whose timestamp has been cut off, into a speaker's name and speech. name is empty if the line starts no turn.
// The forms are "Ada: hello", "<ada> hello", Zoom's "From Ada to Everyone:", and "Ada Hale  10:02" on a line of its own.
func cutTurn(l line, stamp string) (name, speech line) {
	head := word.Clip(l.text, 2*maxNameBytes)
	if nick, _, closed := strings.Cut(head, "> "); closed && strings.HasPrefix(nick, "<") && !strings.Contains(nick, " ") {
		return l.first(len(nick)).skip(len("<")), l.skip(len(nick) + len(">"))
	}
	before, after, found := strings.Cut(head, ":")
	found = found && (after == "" || word.StartsWith(after, word.Space))
	if found && stamp != "" && strings.HasPrefix(before, "From ") {
		sender, _, _ := strings.Cut(strings.Replace(before, " To ", " to ", 1), " to ")
		return l.first(len(sender)).skip(len("From")), l.skip(len(before) + len(":"))
	}
	if found && hasDate(stamp) {
		const decorations = "~ \u00a0\u202f\u200e\u202a\u202c" // WhatsApp puts these around a stranger's name.
		name = l.first(len(strings.TrimRight(before, decorations)))
		return name.skip(len(name.text) - len(strings.TrimLeft(name.text, decorations))), l.skip(len(before) + len(":"))
	}
	if !strings.Contains(head, ":") && !strings.Contains(head, "：") {
		return line{}, l
	}
	if name, ok := nameBeforeTime(l); ok {
		return name, line{}
	}
	name, speech, _ = cutLabel(l)
	return name, speech
}

// cutLabel splits "Ada Hale: hello" or "Ada Hale (10:02): hello". Without a label, the speech is the whole line.
func cutLabel(l line) (name, speech line, ok bool) {
	if head := word.Clip(l.text, 2*maxNameBytes+len("：")); !strings.Contains(head, ":") && !strings.Contains(head, "：") {
		return line{}, l, false // This is most lines, and spares them the loop.
	}
	for i, r := range l.text {
		endsWord := func() bool {
			return i+1 == len(l.text) || word.StartsWith(l.text[i+1:], word.Space) || strings.HasPrefix(l.text[i:], ":**")
		}
		isColon := r == '：' || r == ':' && endsWord()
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
	if text == "" || len(text) > maxNameBytes || !word.StartsWith(strings.TrimLeft(text, "+@~"), word.Alnum|word.Han) || strings.ContainsAny(text, `;!?"=/<>，。`) {
		return false
	}
	words, lowerCase := 0, 0
	for piece := range strings.FieldsSeq(text) {
		words++
		if word.StartsWith(piece, word.Lower) && !phrases("van|von|der|den|de|del|da|di|la|le|bin|al|of").has(piece) {
			lowerCase++
		}
	}
	return words <= maxNameWords+strings.Count(text, "+") && (lowerCase == 0 || words == 1)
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
	if number, _, _ := strings.Cut(strings.TrimLeft(text[len(before):], " "), " "); word.IsNumber(number) && strings.HasPrefix(text[len(before):], " ") {
		before = text[:strings.Index(text[len(before):], number)+len(before)+len(number)]
	}
	before, _, _ = strings.Cut(before, " —")
	name = l.first(len(before))
	if closed := strings.HasPrefix(text[len(before):], "]"); closed && strings.HasPrefix(before, "[") {
		return name.skip(len("[")), true // Zoom's captions have "[Ada Hale] 10:02:11".
	}
	return name, isName(name.text)
}

// isNotice reports whether the chat program wrote a message, or the message only names a sound, as "[music]" does.
func isNotice(speech string) bool {
	const minNoticeBytes, maxNoticeBytes = len("joined #"), 200
	marked := strings.HasPrefix(speech, "\u200e") // WhatsApp starts its own lines with this mark.
	bracketedOnly := speech != "" && unspokenLength(speech) == len(speech)
	isWordedAsOne := minNoticeBytes <= len(speech) && len(speech) <= maxNoticeBytes && notices.starts(speech)
	return marked || bracketedOnly || isWordedAsOne
}

// isSystemLine reports whether the chat program wrote a line that has no speaker. Such a line has a date of its own,
// or the mark that IRC gives its notices, or says who came or went.
func isSystemLine(stamp, text string) bool {
	const marks, comings phrases = "*** |-!- |--> |<-- ", " joined the meeting| left the meeting| joined the channel| left the channel| has joined| has left| started transcription| stopped transcription"
	isAction := stamp != "" && strings.HasPrefix(text, "* ")
	comesOrGoes := len(text) > len(" has left") && comings.ends(strings.TrimSuffix(text, "."))
	return hasDate(stamp) || marks.starts(text) || isAction || comesOrGoes
}

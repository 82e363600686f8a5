package read

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These are the phrases that mark the parts of a mail, in the commonest languages.
const (
	forwardRules phrases = "forwarded message|begin forwarded message|weitergeleitete nachricht|anfang der weitergeleiteten nachricht|message transféré|" +
		"mensaje reenviado|mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht|пересылаемое сообщение|转发的邮件"
	forwardSubjects phrases = "fw:|fwd:|wg:|tr:|rv:|enc:|转发"
	historyRules    phrases = "original message|ursprüngliche nachricht|message d'origine|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|исходное сообщение|原始邮件"
	wroteWords      phrases = "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|писал|пишет|写道"
	fromHeaders     phrases = "from:|*from:*|von:|de:|de :|da:|van:|от:|发件人|差出人"
	otherHeaders    phrases = "sent:|*sent:*|date:|to:|subject:|gesendet:|datum:|an:|envoyé|enviad|para:|inviato:|verzonden:|отправлено:|кому:|发送时间|送信日時"
	deviceLines     phrases = "sent from my|sent from mail|sent from outlook|get outlook for|von meinem|envoyé de mon|enviado desde mi|enviado do meu|inviato da|verzonden vanaf"
	signOffs        phrases = "thanks|thank you|many thanks|thanks again|regards|best regards|kind regards|warm regards|best|best wishes|all the best|cheers|" +
		"sincerely|yours sincerely|yours faithfully|mit freundlichen grüßen|viele grüße|beste grüße|gruß|cordialement|bien à vous|saludos|un saludo|atentamente|" +
		"atenciosamente|cordiali saluti|saluti|met vriendelijke groet|groeten|с уважением"
	// A gateway puts a banner with these words above the sender's own.
	bannerWords phrases = "external sender|external email|external e-mail|external message|external source|originated from outside|originated outside|" +
		"outside of the organi|outside the organi|outside your organi|outside of your organi|t often get email from|not click links|not click on links|" +
		"recognize the sender|recognise the sender|content is safe|externen absender|externe e-mail|expéditeur externe|remitente externo"
	// A disclaimer speaks of the message itself, and does so in legal words.
	selfReferences phrases = "this email|this e-mail|this message|this communication|this transmission|diese e-mail|ce message|ce courriel|este mensaje|este correo|esta mensagem|questo messaggio|dit bericht|это сообщение"
	legalWords     phrases = "confidential|privileged|intended|recipient|addressee|prohibited|liability|in error|virus|notify the sender|disclos|unsubscribe|" +
		"outside|do not click|attachments|before printing|environment|vertraulich|irrtümlich|adressat|confidentiel|destinat|confidencial|riservat|vertrouwelijk|конфиденциал"
)

const (
	// maxIntroBytes bounds the "On Monday, Ada wrote:" before a quotation.
	maxIntroBytes = 300
	// maxBannerBytes bounds a line of a gateway's banner.
	maxBannerBytes = 400
	// maxSignatureWords is the most words in a line of a signature.
	maxSignatureWords = 7
	// minOwnWords is the fewest words that come before a sign-off. An earlier "Thanks" is a greeting.
	minOwnWords = 10
)

// quotedHistory is the standing that a mailLabeller gives to an earlier message. In the outline that is an aside, and is listed as quoted.
const quotedHistory = outline.Aside + 1

// A mailLabeller tells the sender's own words from quoted history, signatures and disclaimers, in the text of one part of a mail.
type mailLabeller struct {
	text string
	// isQuoted reports whether the part's markup shows the line at an offset to be quoted. It is nil for plain text.
	isQuoted func(offset int) bool
	// forwards is set if the next embedded message is forwarded, and so is body text and not history.
	forwards bool

	words       int // the sender's own words so far
	inParagraph bool
	signedOff   bool // A line such as "Regards," has come, and no sentence since.
	inSignature bool // A line "--" has come.
	inForwarded bool
	forwardMark bool // The lines of the forwarded message start with ">".
}

// label goes through the text from the offset from, and calls set with the start and the standing of each line or group of lines.
func (m *mailLabeller) label(from int, set func(start int, standing outline.Standing)) {
	for at := from; at < len(m.text); {
		l := lineAt(m.text, at)
		if l.text == "" {
			at, m.inParagraph = l.next, false
			continue
		}
		standing, next := m.standingOf(l)
		set(at, standing)
		at, m.inParagraph = next, true
	}
}

// standingOf returns the standing of the line l, and the offset up to which that standing holds.
func (m *mailLabeller) standingOf(l line) (standing outline.Standing, end int) {
	if isHistoryRule(l.text) {
		return m.history(l, l.next)
	}
	if end, found := historyIntro(m.text, l); found && l.text[0] != '>' {
		return m.history(l, end)
	}
	if m.isQuotation(l) {
		return quotedHistory, l.next
	}
	namesDevice := len(l.text) > len("inviato da") && deviceLines.starts(l.text)
	if m.inSignature || namesDevice || markdown.IsRule(l.text) {
		return outline.Aside, l.next
	}
	if m.words == 0 && len(l.text) <= maxBannerBytes && bannerWords.countIn(l.text) > 0 {
		return outline.Aside, l.next
	}
	if !m.inParagraph {
		if paragraph := paragraphAt(m.text, l); isDisclaimer(paragraph.Of(m.text)) {
			return outline.Aside, paragraph.End
		}
	}
	// After "Regards," come a name and an address, but there may be a postscript too.
	words := word.Count(l.text)
	isShort := words <= maxSignatureWords && !(words > 3 && split.Terminated(l.text)) && markdown.ItemMarker(l.text) == ""
	m.inSignature = l.text == "--"
	continuesSignOff := m.signedOff && (isShort || strings.Contains(l.text, "|"))
	m.signedOff = m.words >= minOwnWords && isSignOff(l.text) || continuesSignOff
	if m.signedOff || m.inSignature {
		return outline.Aside, l.next
	}
	m.words += words
	return outline.Body, l.next
}

func (m *mailLabeller) isQuotation(l line) bool {
	if m.forwardMark {
		return strings.HasPrefix(l.skip(min(len(">"), len(l.text))).text, ">")
	}
	isInQuoteTag := !m.inForwarded && m.isQuoted != nil && m.isQuoted(l.start)
	return strings.HasPrefix(l.text, ">") || isInQuoteTag
}

// history is given the line that introduces an earlier message, and returns where the aside that starts there ends.
// For a forwarded message that is after its headers.
func (m *mailLabeller) history(intro line, introEnd int) (standing outline.Standing, end int) {
	next := nextNonBlank(m.text, introEnd)
	if m.forwards || forwardRules.has(strings.Trim(intro.text, "-: ")) {
		*m = mailLabeller{text: m.text, isQuoted: m.isQuoted, inForwarded: true, forwardMark: strings.HasPrefix(next.text, ">")}
		for l := range lines(m.text, introEnd) {
			if field := strings.TrimLeft(l.text, "> "); field != "" && !isHeaderField(field) {
				break
			}
			introEnd = l.next
		}
		return outline.Aside, introEnd
	}
	// Answers may stand between marked quotations. History that is not marked runs to the end.
	if m.isQuotation(next) {
		return outline.Aside, introEnd
	}
	return quotedHistory, len(m.text)
}

// isHistoryRule reports whether a line is like "-----Original Message-----".
func isHistoryRule(text string) bool {
	if text[0] != '-' && !strings.HasSuffix(text, ":") {
		return false
	}
	rule := strings.Trim(text, "-: ")
	return historyRules.has(rule) || forwardRules.has(rule)
}

func isHeaderField(text string) bool {
	return fromHeaders.starts(text) || otherHeaders.starts(text) || phrases("cc:|reply-to:|betreff:|objet|asunto:").starts(text)
}

// paragraphAt returns the lines from l up to the next blank line. It stops once they are longer than a usual disclaimer.
func paragraphAt(source string, l line) span {
	const maxBytes = 2000
	paragraph := span{Start: l.start, End: l.next}
	for more := range lines(source, l.next) {
		if more.text == "" || paragraph.End-paragraph.Start > maxBytes {
			break
		}
		paragraph.End = more.next
	}
	return paragraph
}

func isSignOff(text string) bool {
	return len(text) >= len("best") && signOffs.has(strings.TrimRight(text, ",.!"))
}

func isDisclaimer(paragraph string) bool {
	const minBytes, maxBytes = 40, 4000
	if len(paragraph) < minBytes || len(paragraph) > maxBytes {
		return false
	}
	paragraph = strings.ReplaceAll(strings.ReplaceAll(paragraph, "\r", ""), "\n", " ")
	return selfReferences.countIn(paragraph) > 0 && legalWords.countIn(paragraph) >= 2
}

// historyIntro reports whether an earlier message is introduced at l, and where that introduction ends.
func historyIntro(source string, l line) (end int, found bool) {
	if len(l.text) > maxIntroBytes || len(l.text) < len("De: a@b") {
		return 0, false
	}
	if isWroteLine(l.text) {
		return l.next, true
	}
	if !strings.ContainsAny(l.text, ":：@0123456789") {
		return 0, false
	}
	// A memo or an itinerary has "From:" and "To:" too, but neither an address nor the time when it was sent.
	if second := nextNonBlank(source, l.next); fromHeaders.starts(strings.TrimLeft(l.text, "> ")) && otherHeaders.starts(strings.TrimLeft(second.text, "> ")) {
		return l.next, hasAddress(l.text) || hasTime(second.text) && hasYear(second.text)
	}
	// The line is often wrapped before the address, or before its last word.
	const dateOpeners phrases = "on |am |le |el |em |il |op "
	second := lineAt(source, l.next)
	if !outline.EndsInColon(second.text) || len(second.text) > maxIntroBytes {
		return 0, false
	}
	opensWithDate := dateOpeners.starts(l.text) && !split.Terminated(l.text)
	isWrapped := opensWithDate || hasAddress(l.text) && !isWroteLine(second.text)
	return second.next, isWrapped && isWroteLine(source[l.start:second.end()])
}

// isWroteLine reports whether text is like "On 2 March at 09:14, Ada <ada@example.com> wrote:".
// A date alone is not enough, since prose has "On March 3, 1921, the engineer wrote:".
func isWroteLine(text string) bool {
	if !outline.EndsInColon(text) {
		return false
	}
	isBareStamp := hasAddress(text) && hasTime(text) && strings.HasSuffix(text, ">:")
	saysWrote := (hasAddress(text) || hasTime(text)) && wroteWords.countIn(text) > 0
	return isBareStamp || saysWrote
}

func hasAddress(text string) bool {
	before, after, found := strings.Cut(text, "@")
	return found && word.EndsWith(before, word.Alnum) && word.StartsWith(after, word.Alnum)
}

// hasYear reports whether text has a year of this century or the last, or a date with slashes.
func hasYear(text string) bool {
	return strings.Contains(text, " 20") || strings.Contains(text, " 19") || strings.Count(text, "/") == 2
}

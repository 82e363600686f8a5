package read

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// What mail programs and their users write, in the languages that they most often write it in.
const (
	historyRules phrases = "original message|forwarded message|begin forwarded message|ursprüngliche nachricht|weitergeleitete nachricht|" +
		"message d'origine|message transféré|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|исходное сообщение|原始邮件"
	wroteWords   phrases = "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|писал|пишет|写道"
	fromHeaders  phrases = "from:|*from:*|von:|de:|de :|da:|van:|от:|发件人|差出人"
	otherHeaders phrases = "sent:|*sent:*|date:|to:|subject:|gesendet:|datum:|an:|envoyé|enviad|para:|inviato:|verzonden:|отправлено:|кому:|发送时间|送信日時"
	deviceLines  phrases = "sent from my|sent from mail|sent from outlook|get outlook for|von meinem|envoyé de mon|enviado desde mi|enviado do meu|inviato da|verzonden vanaf"
	signOffs     phrases = "thanks|thank you|many thanks|thanks again|regards|best regards|kind regards|warm regards|best|best wishes|all the best|cheers|" +
		"sincerely|yours sincerely|yours faithfully|mit freundlichen grüßen|viele grüße|beste grüße|gruß|cordialement|bien à vous|saludos|un saludo|atentamente|" +
		"atenciosamente|cordiali saluti|saluti|met vriendelijke groet|groeten|с уважением"
	// A disclaimer speaks of the message itself, and does so in legal words.
	selfReferences phrases = "this email|this e-mail|this message|this communication|this transmission|diese e-mail|ce message|ce courriel|este mensaje|este correo|esta mensagem|questo messaggio|dit bericht|это сообщение"
	legalWords     phrases = "confidential|privileged|intended|recipient|addressee|prohibited|liability|in error|virus|notify the sender|disclos|unsubscribe|" +
		"outside|do not click|attachments|before printing|environment|vertraulich|irrtümlich|adressat|confidentiel|destinat|confidencial|riservat|vertrouwelijk|конфиденциал"
)

const (
	// maxIntroBytes bounds the "On Monday, Ada wrote:" before a quotation.
	maxIntroBytes = 300
	// maxSignatureWords is the most that a line of a signature has.
	maxSignatureWords = 7
	// minOwnWords is the least that makes a note above a forwarded message the thing to read.
	minOwnWords = 10
)

// Email reads the sender's own words in a message, which may have headers and MIME parts.
// It fails if a part is in a charset that decoder, which may be nil, does not know.
func Email(source string, decoder Decoder) (*Document, error) {
	body, err := mailBody(source, decoder)
	if err != nil {
		return nil, err
	}
	r := mailReader{source: body.Text, out: newLines(body.Text)}
	for at := 0; at < len(r.source); {
		at = r.readLine(lineAt(r.source, at))
	}
	return r.out.document(body), nil
}

type mailReader struct {
	source      string
	out         *builder
	words       int
	inParagraph bool
	signedOff   bool
}

// readLine reads what starts at l, and returns where to go on.
func (r *mailReader) readLine(l line) (next int) {
	startsParagraph := !r.inParagraph
	r.inParagraph = l.text != ""
	if l.text == "" || l.text[0] == '>' || deviceLines.starts(l.text) {
		r.out.newline()
		return l.next
	}
	if end, found := historyIntro(r.source, l); found {
		// Answers may stand between marked quotations. History that is not marked runs to the end.
		if strings.HasPrefix(nextFilled(r.source, end).text, ">") {
			return end
		}
		if r.words < minOwnWords && len(l.text) <= maxIntroBytes && phrases("forward|weitergeleitet|transféré").countIn(l.text) > 0 {
			r.signedOff = false
			return paragraphAt(r.source, nextFilled(r.source, end)).end // past the forwarded message's headers
		}
		return len(r.source)
	}
	if l.text == "--" {
		return len(r.source)
	}
	if startsParagraph {
		if paragraph := paragraphAt(r.source, l); isDisclaimer(paragraph.of(r.source)) {
			return paragraph.end
		}
	}
	// After "Regards," come a name and an address, but there may be a postscript too.
	if isSignOff(l.text) && r.words >= minOwnWords {
		r.signedOff = true
		return l.next
	}
	words := word.Count(l.text)
	if r.signedOff && (words <= maxSignatureWords && !(words > 3 && split.Terminated(l.text)) || strings.Contains(l.text, "|")) {
		r.inParagraph = false
		return l.next
	}
	r.words += words
	r.out.copy(l.withIndent())
	r.out.newline()
	return l.next
}

// paragraphAt returns the lines from l to the next blank one. It looks no further than a disclaimer is long.
func paragraphAt(source string, l line) span {
	const maxBytes = 2000
	paragraph := span{l.start, l.next}
	for more := range lines(source, l.next) {
		if more.text == "" || paragraph.end-paragraph.start > maxBytes {
			break
		}
		paragraph.end = more.next
	}
	return paragraph
}

func isSignOff(text string) bool { return signOffs.has(strings.TrimRight(text, ",.!")) }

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
	if len(l.text) > maxIntroBytes {
		return 0, false
	}
	if (l.text[0] == '-' || strings.HasSuffix(l.text, ":")) && historyRules.has(strings.Trim(l.text, "-: ")) {
		return l.next, true
	}
	if fromHeaders.starts(l.text) && otherHeaders.starts(nextFilled(source, l.next).text) {
		return l.next, true
	}
	if isWroteLine(l.text) {
		return l.next, true
	}
	// The line is often wrapped before the address, or before its last word.
	const dateOpeners phrases = "on |am |le |el |em |il |op "
	if second := lineAt(source, l.next); len(second.text) <= maxIntroBytes && dateOpeners.starts(l.text) && !split.Terminated(l.text) {
		return second.next, isWroteLine(source[l.start:second.span().end])
	}
	return 0, false
}

// isWroteLine reports whether text is like "On 2 March at 09:14, Ada <ada@example.com> wrote:".
func isWroteLine(text string) bool {
	if !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "：") {
		return false
	}
	hasAddress, digits := strings.Contains(text, "@"), 0
	for _, r := range text {
		if isDigit(r) {
			digits++
		}
	}
	// A year alone is not enough, since prose has "In 1859 Darwin wrote:".
	hasDate := digits > len("2026") && (hasTime(text) || strings.Contains(text, ","))
	return hasAddress && hasDate && strings.HasSuffix(text, ">:") || (hasAddress || hasDate) && wroteWords.countIn(text) > 0
}

package transcript

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// maxCues is enough to explain a verdict, and keeps the page short.
const maxCues = 4

// phrases compiles a pattern whose groups are the cues. Either apostrophe matches.
func phrases(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?im)` + strings.ReplaceAll(pattern, "'", "['’]"))
}

const finishedWord = `(?:done|complete|completed|finished|fixed|resolved|merged|deployed|implemented|shipped|committed|pushed)`

var (
	// codeOrQuote matches code and block quotes, which are not the assistant's own statements.
	codeOrQuote = regexp.MustCompile("(?ms)^[ \t]*```.*?(?:^[ \t]*```|\\z)|`[^`\n]*`|^>[^\n]*")
	sentence    = regexp.MustCompile(`[^\n]+?(?:[.!?]+[ \t]|$|\n)`)

	// asks matches a question or a request to the user. A question's cue is its last words, which start after a space so that no token is quoted in part.
	asks = phrases(`(?:^|\s)((?:[^\s\x00]{0,39}[^\s\x00.!?:] ){0,9}[^\s\x00]{0,40}[?？؟])(?:[\s*_)"]|$)|([?？؟])(?:[\s*_)"]|$)|` +
		`\b(let me know|tell me|would you like|do you want|want me to|should I|shall I|can you|could you|please|say the word|your call|up to you|` +
		`if you(?:'d| would)? (?:like|want|prefer|need)|you(?:'ll| will| may| might)? (?:still )?(?:need|have|want) to|you should|feel free to ask|waiting (?:for|on))\b`)
	// promises matches an announcement of more work.
	promises = phrases(`\b((?:I|we)(?:'ll| will| shall| plan to| need to| still need to)|(?:I'm|I am|we're|we are) (?:going to|about to|now \w+ing)|let me|let's|` +
		`next,? I|next steps?|next up|up next|moving on to|now (?:running|working|checking|starting)|will (?:follow|come|do|report))\b|(?:^|\. )(next[:,])`)
	// looseEnds is broad on purpose: any denial, need or failure in a reply is a reason to doubt that the work is done.
	looseEnds = phrases(`\b(not yet|yet|still|remain(?:s|ing)?|to-?do|left|pending|in progress|blocked|except|but|however|although|though|apart from|so far|for now|` +
		`follow-up|un(?:tested|finished|resolved|solved|able)|incomplete|\w+n't|not|cannot|never|need(?:s|ed)?|must|requires?|missing|` +
		`(?:is|are) (?:failing|broken)|fail(?:s|ed|ures?)|now (?:\w+ing|for|on|to)|to (?:start|continue|proceed))\b|(- \[ \])`)
	// allDone matches a claim that the whole work is finished.
	allDone = phrases(`\b(all done|all set|nothing (?:else|more|further|is)? ?(?:left|to do|remains)|` +
		`(?:everything|work|task|tasks|implementation)(?:'s| is| are| has been| have been)?(?: now| all| fully)* ` + finishedWord + `)\b|` +
		`^[^\pL\pN]*(done|finished|completed?)(?:[^\pL\pN ]| [^\pL\pN]|$)`)
	// done matches a claim that something is finished, which may be only a part of the work.
	done = phrases(`\b(successfully ` + finishedWord + `|` + finishedWord + ` successfully|` +
		`(?:is|are|it's|that's|has been|have been)(?: now| all| fully)* ` + finishedWord + `|(?:I|we)(?:'ve| have)?(?: now)? ` + finishedWord + `)\b|` +
		`^[^\pL\pN]*(fixed|resolved|merged|deployed|implemented|shipped|committed|pushed|finished|completed)\b`)
	// confirms matches a report of success, such as "the tests pass", which may follow a "done" at the end of a reply.
	confirms = phrases(`\b(pass(?:es|ed|ing)?|green|works|working|succeed(?:s|ed)|clean|live)\b`)
	// hedges matches the words that weaken a "done" in the same sentence, as in "almost done".
	hedges = phrases(`\b(not|never|none|neither|nothing (?:is|was|has been) ` + finishedWord + `|once|when|if|until|unless|after|before|whether|almost|nearly|mostly|partly|partially|half|part|some|only|` +
		`should|would|might|may|think|believe|probably|hopefully|seems?|appears?|first|(?:step|phase) \w+|\d+ of \d+)\b|n't\b`)
	// settled matches phrases such as "no tests failed", which say that nothing is left but would otherwise match looseEnds.
	settled = phrases(`\b(?:nothing (?:else )?(?:is )?(?:left|remains|remaining|pending)|no (?:remaining|pending|follow-up)|(?:no|0) (?:tests? )?fail\w+|still pass\w*|still works?)\b`)
)

// readVerdict reads the state of a session from its last reply. It knows English only.
// A page that is wrongly archived is forgotten, so anything short of a plain "done" is open.
func readVerdict(reply string) digest.Verdict {
	prose := codeOrQuote.ReplaceAllString(reply, "\x00") // No pattern matches across a NUL, so every cue is a verbatim quotation of the reply.
	open := func(reason string, cues []string, confidence digest.Confidence) digest.Verdict {
		return digest.Verdict{State: digest.Open, Reason: reason, Cues: cues, Confidence: confidence}
	}
	if cues := appendCues(nil, asks, prose); cues != nil {
		return open("the last reply asks something of the user", cues, digest.High)
	}
	if cues := appendCues(nil, promises, prose); cues != nil {
		return open("the last reply promises more work", cues, digest.High)
	}
	if cues := appendCues(nil, looseEnds, settled.ReplaceAllString(prose, "\x00")); cues != nil {
		return open("the last reply may leave something undone", cues, digest.Low)
	}
	cues := doneCues(prose)
	if cues == nil {
		return open("the last reply does not plainly say that the work is done", nil, digest.Low)
	}
	return digest.Verdict{State: digest.Archive, Reason: "the last reply says that the work is done, and neither asks nor promises anything", Cues: cues, Confidence: digest.High}
}

// doneCues returns the phrases that say that the work is done. A phrase that may be about only a part of the work
// counts only if the reply's last sentence is such a phrase, or is a report of success.
func doneCues(prose string) (cues []string) {
	isAllDone, endsWell := false, false
	for _, s := range sentence.FindAllString(prose, -1) {
		if !strings.ContainsFunc(s, unicode.IsLetter) {
			continue
		}
		if hedges.MatchString(s) {
			endsWell = false
			continue
		}
		endsWell = done.MatchString(s) || confirms.MatchString(s)
		if allDone.MatchString(s) {
			isAllDone = true
			cues = appendCues(cues, allDone, s)
		} else {
			cues = appendCues(cues, done, s)
		}
	}
	if !isAllDone && !endsWell {
		return nil
	}
	return cues
}

// appendCues appends what the pattern's groups match in text, up to maxCues in all.
func appendCues(cues []string, pattern *regexp.Regexp, text string) []string {
	for _, match := range pattern.FindAllStringSubmatch(text, maxCues) {
		cue := strings.Join(match[1:], "") // Only one of the groups has matched.
		if len(cues) < maxCues && !slices.Contains(cues, cue) {
			cues = append(cues, cue)
		}
	}
	return cues
}

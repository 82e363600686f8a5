package transcript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// maxCues is enough to show why, and keeps the page short.
const maxCues = 4

// phrases compiles a pattern whose groups are the cues. Either apostrophe matches.
func phrases(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?im)` + strings.ReplaceAll(pattern, "'", "['’]"))
}

const finishedWord = `(?:done|complete|completed|finished|fixed|resolved|merged|deployed|implemented|shipped|committed|pushed)`

var (
	// code is not what the reply says. Nor is a quotation.
	code     = regexp.MustCompile("(?ms)^[ \t]*```.*?(?:^[ \t]*```|\\z)|`[^`\n]*`|^>[^\n]*")
	sentence = regexp.MustCompile(`[^\n]+?(?:[.!?]+[ \t]|$|\n)`)

	// A question's cue is its last words, which start after a space so that no token is quoted in part.
	asks = phrases(`(?:^|\s)((?:[^\s\x00]{0,39}[^\s\x00.!?:] ){0,9}[^\s\x00]{0,40}[?？؟])(?:[\s*_)"]|$)|([?？؟])(?:[\s*_)"]|$)|` +
		`\b(let me know|tell me|would you like|do you want|want me to|should I|shall I|can you|could you|please|say the word|your call|up to you|` +
		`if you(?:'d| would)? (?:like|want|prefer|need)|you(?:'ll| will| may| might)? (?:still )?(?:need|have|want) to|you should|feel free to ask|waiting (?:for|on))\b`)
	promises = phrases(`\b((?:I|we)(?:'ll| will| shall| plan to| need to| still need to)|(?:I'm|I am|we're|we are) (?:going to|about to|now \w+ing)|let me|let's|` +
		`next,? I|next steps?|next up|up next|moving on to|now (?:running|working|checking|starting)|will (?:follow|come|do|report))\b|(?:^|\. )(next[:,])`)
	loose = phrases(`\b(not yet|yet to|still|remain(?:s|ing)?|to-?do|left to do|pending|in progress|blocked|except|but|however|although|apart from|so far|for now|` +
		`follow-up|untested|unfinished|incomplete|unable to|(?:could|can|did|have|has|was|were)(?: not|n't)|cannot|can't|(?:is|are) failing|fails|[1-9]\d* (?:tests? )?fail\w*|failed to)\b|(- \[ \])`)
	done = phrases(`\b(all done|all set|nothing (?:else|more|further|is)? ?(?:left|to do|remains)|successfully \w+ed|\w+ed successfully|` +
		`(?:is|are|it's|that's|everything's|has been|have been)(?: now| all| fully)* ` + finishedWord + `|(?:I|we)(?:'ve| have)?(?: now)? ` + finishedWord + `|` +
		`(?:task|work|implementation|migration|refactor\w*) complete[d]?)\b|^[^\pL\pN]*(` + finishedWord + `)\b`)
	// hedges take the force out of a sentence that says "done".
	hedges = phrases(`\b(not|never|none|neither|once|when|if|until|unless|after|before|whether|almost|nearly|mostly|partly|partially|half|part|some|only|` +
		`should|would|might|may|think|believe|probably|hopefully|seems?|appears?|first|(?:step|phase) \w+|\d+ of \d+)\b|n't\b`)
	// settled says that nothing is left, in words that would otherwise read as a loose end.
	settled = phrases(`\b(?:nothing (?:else )?(?:is )?(?:left to do|remains|remaining|pending)|no (?:remaining|pending|follow-up)|still pass\w*|still works?)\b`)
)

// readVerdict reads the state of a session from its last reply. It knows English only.
// A page that is wrongly archived is forgotten, so anything short of a plain "done" is open.
func readVerdict(reply string) digest.Verdict {
	prose := code.ReplaceAllString(reply, "\x00") // No cue reaches across that mark, so each is in the reply as it is quoted.
	open := func(reason string, cues []string, confidence digest.Confidence) digest.Verdict {
		return digest.Verdict{State: digest.Open, Reason: reason, Cues: cues, Confidence: confidence}
	}
	if cues := appendCues(nil, asks, prose); cues != nil {
		return open("the last reply asks something of the user", cues, digest.High)
	}
	if cues := appendCues(nil, promises, prose); cues != nil {
		return open("the last reply promises more work", cues, digest.High)
	}
	if cues := appendCues(nil, loose, settled.ReplaceAllString(prose, "\x00")); cues != nil {
		return open("the last reply may leave something undone", cues, digest.Low)
	}
	var cues []string
	for _, s := range sentence.FindAllString(prose, -1) {
		if !hedges.MatchString(s) {
			cues = appendCues(cues, done, s)
		}
	}
	if cues == nil {
		return open("the last reply does not plainly say that the work is done", nil, digest.Low)
	}
	return digest.Verdict{State: digest.Archive, Reason: "the last reply says that the work is done, and neither asks nor promises anything", Cues: cues, Confidence: digest.High}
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

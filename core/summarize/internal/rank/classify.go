package rank

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// This file gives a candidate its traits, and the tier that says whether it can be read alone. No weight can lift a sentence out of its tier.

// minProseWords is the length of the shortest sentence that is worth reading alone.
const minProseWords = 6

// classify gives the ith candidate the tier and the traits that follow from its block, its length and its last mark.
func (r *ranking) classify(i int, sentence string) {
	c := &r.Candidates[i]
	block := &r.Blocks[c.block]
	switch {
	case !block.Role.IsProse():
		c.tier = markup
	case block.Standing >= outline.Minor:
		c.tier = aside
	case block.Role == outline.Heading:
		c.tier = heading
	default:
		c.tier = prose
	}
	words := c.ownWords()
	if first, _ := word.First(sentence); first.Is(word.Han) {
		words /= 2 // A character counts as a word, but says about half as much.
	}
	c.traits &= afterGap
	c.setIf(inBody, c.tier == prose)
	c.setIf(short, words < minProseWords)
	c.setIf(terminated, split.Terminated(sentence))
	c.setIf(asks, split.Asks(sentence))
	c.setIf(introduces, outline.EndsInColon(sentence) || c.is(asks) && r.isContinued(c))
	r.questions += count(c.is(asks) && block.Start == c.start)
}

// isContinued reports whether a candidate ends a paragraph of a list item that goes on in another paragraph.
func (r *ranking) isContinued(c *Candidate) bool {
	next := int(c.block) + 1
	return next < len(r.Blocks) && r.Blocks[next].Continues && r.EndsBlock(c.sentence())
}

// judgeWords adds the traits that follow from a candidate's words, and lowers its tier to suit.
func (r *ranking) judgeWords(c *Candidate, sentence string, counts *tally) {
	hasURL := counts.marks.Symbols > 0 && strings.Contains(sentence, "://")
	leans := counts.opening[0].Is(lang.Leaning) && !counts.namesTheText()
	first, _ := word.First(sentence)
	counts.startsWithHan = first.Is(word.Han)
	c.setIf(startsLower, first.Is(word.Lower) && counts.opening[0].Is(lang.Stop))
	c.setIf(breaksOff, !c.is(terminated|introduces) && counts.previous.Is(lang.Stop) && word.EndsWith(sentence, word.Lower))
	c.setIf(definition, counts.defines)
	c.setIf(namesItself, counts.namesTheText())
	c.setIf(refersBack, leans || counts.startsWith(lang.Leaning, sentence, r.Rules))
	c.setIf(pointsAway, counts.roles.Is(lang.Pointing) || hasURL || counts.startsWith(lang.Promotion, sentence, r.Rules))
	c.setIf(quotes, counts.marks.Quotes > 0)
	c.setIf(hasMoney, counts.marks.Currencies > 0)
	c.setIf(hasPercent, counts.marks.Percents > 0)
	c.setIf(hasSpan, counts.hasSpan)
	c.shares = counts.shares()

	switch {
	case counts.tokens == 0:
		c.tier = markup
	case counts.roles.Is(lang.Boilerplate):
		c.tier = max(c.tier, aside)
	case c.is(introduces):
		c.tier = max(c.tier, heading)
	case counts.isTechnical(c.is(terminated)) || counts.isCaption(sentence):
		c.tier = max(c.tier, fragment)
	case c.is(short | pointsAway):
		c.tier = max(c.tier, weak)
	}
}

// judgeByHabits applies what depends on the text's habits of punctuation and capitals.
func (r *ranking) judgeByHabits(body *bodyTotals) {
	isPunctuated := 5*body.terminatedWords > 3*body.words
	isCapitalised := 2*body.lowerWords < body.words
	isShouted := 2*body.capitals > body.tokens
	isFirst := true
	for i := range r.Candidates {
		c := &r.Candidates[i]
		// A line that is mostly capitalised words is a roll call, an address, a signature or a heading.
		isNames := !isShouted && c.shares.capitals > wholeShare*3/5
		if isNames || !c.is(terminated) && r.isUnfinished(c, isPunctuated) {
			c.tier = max(c.tier, fragment)
		}
		mayBeSpeech := r.IsVerbatim || r.HasSpeakers
		switch {
		case isFirst && !c.is(afterGap):
			c.traits &^= refersBack // The text's first sentence has nothing to refer to.
		case c.is(startsLower) && !isPunctuated && mayBeSpeech:
			c.traits &^= refersBack // Speech and chat start with "so" and "and" out of habit.
		case c.is(startsLower) && isCapitalised:
			c.traits |= refersBack // The candidate is the tail of a sentence that was broken by code or by a wrong split.
		}
		isFirst = isFirst && !c.is(inBody)
	}
}

// isUnfinished reports whether a sentence with no end mark is a scrap. A long turn of speech, an item and a line of notes need no end mark.
func (r *ranking) isUnfinished(c *Candidate, isPunctuated bool) bool {
	switch {
	case c.labelWords > 0:
		return isPunctuated && c.is(short)
	case r.IsVerbatim:
		return isPunctuated
	case c.is(breaksOff):
		return true
	case r.Blocks[c.block].Role == outline.Item || r.isNote(c):
		return false
	}
	return isPunctuated || r.HasHeadings
}

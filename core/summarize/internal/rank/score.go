package rank

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A sentence usually adds 1 to the frequency of each of its terms. These are the exceptions.
const (
	earlyBonus     = 1.5  // is added at the very start of a text, where the subject is named
	asideFrequency = 0.25 // in quoted replies, references and code, which are not what the writer is saying
	shortFrequency = 0.15 // in short sentences, which are mostly "Yes.", labels and menus
)

// A sentence's score is multiplied by each of these factors that applies.
const (
	paragraphFactor = 1.15 // opens a paragraph, or is in a list
	quoteFactor     = 0.8  // has a quotation, which is usually detail
	questionFactor  = 0.7
	promiseFactor   = 1.4 // in a meeting, says what will be done
	decisionFactor  = 2.2 // in a meeting, says what was decided
	purposeFactor   = 1.8 // says what the text does: "This paper presents"
)

// These are the strengths that are passed to the function penalty.
const (
	figuresPenalty = 1.5 // on a sentence, for numbers and symbols
	chatterPenalty = 7   // on a sentence, for words such as "I", "you" and "um"
	talkPenalty    = 100 // on leadBonus, for such words in the whole text
)

// A short text leads with its news, and a long text ends with its conclusions.
const (
	leadBonus = 8
	endBonus  = 0.7
	// middlingWords is the length at which a text counts as half short and half long.
	middlingWords = 1000
	// bonusReach is the distance in words at which a bonus for position has halved.
	bonusReach = 100
)

const (
	// overheadWords is added to each sentence's length, so that very short sentences do not win on density.
	overheadWords = 8
	// minProseWords is the length of the shortest sentence that is worth reading alone.
	minProseWords = 6
)

// A ranking is a text whose candidates have been indexed and scored.
type ranking struct {
	*Ranker
	Text
	// isUnindexed is set if a query's passages are as long as a book. The guest has no memory to index those
	// on top of the search, and with so large a budget it is enough to choose by relevance.
	isUnindexed bool
	questions   int // how many blocks open with a question
}

// bodyTotals are sums over the sentences of a text's own prose.
type bodyTotals struct {
	words, tokens, chatter      int
	terminatedWords, lowerWords int // the words of the sentences that are terminated, and of those that start in lower case
}

func (b *bodyTotals) add(c *Candidate, counts *tally) {
	b.words, b.tokens, b.chatter = b.words+int(c.words), b.tokens+counts.tokens, b.chatter+counts.chatter
	if c.is(terminated) {
		b.terminatedWords += int(c.words)
	}
	if c.is(startsLower) {
		b.lowerWords += int(c.words)
	}
}

// rank indexes the candidates, and gives each term its weight and each candidate its tier, traits and factor.
func (ranker *Ranker) rank(text Text) ranking {
	r := ranking{Ranker: ranker, Text: text, isUnindexed: text.hasQuery() && text.isBook()}
	r.picks = flat.Zeroed(r.picks, len(r.Blocks))
	if r.isUnindexed {
		r.index.reset(nil)
		r.index.maxPostings = 0
	} else {
		r.index.reset(r.Candidates)
	}
	var body bodyTotals
	for i := range r.Candidates {
		c := &r.Candidates[i]
		sentence := r.Outline.Text[c.start:c.end]
		r.classify(i, sentence)
		counts := r.index.add(sentence, uint32(i+1), r.frequency(c, body.words), r.Rules)
		c.termsEnd = uint32(len(r.index.postings))
		r.judgeWords(c, sentence, &counts)
		if c.is(inBody) {
			body.add(c, &counts)
		}
	}
	r.index.weigh(len(r.Candidates))
	r.judgePositions(body)
	return r
}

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
	c.traits = 0
	c.setIf(inBody, c.tier == prose)
	c.setIf(inItem, block.Role == outline.Item)
	c.setIf(opensParagraph, block.Role != outline.Item && block.Start == c.start)
	c.setIf(afterGap, r.hasQuery() && r.Relevance[i].AfterGap)
	c.setIf(short, words < minProseWords)
	c.setIf(terminated, split.Terminated(sentence))
	c.setIf(introduces, outline.EndsInColon(sentence) || r.isContinued(c) && split.Asks(sentence))
}

// isContinued reports whether a candidate ends a paragraph of a list item that goes on in another paragraph.
func (r *ranking) isContinued(c *Candidate) bool {
	next := int(c.block) + 1
	sentence := outline.Sentence{Span: outline.Span{Start: int(c.start), End: int(c.end)}, Block: c.block}
	return next < len(r.Blocks) && r.Blocks[next].Continues && r.EndsBlock(sentence)
}

// frequency returns how much a sentence adds to the frequency of each of its terms.
func (r *ranking) frequency(c *Candidate, wordsBefore int) float32 {
	if c.tier >= aside {
		return asideFrequency
	}
	frequency := 1.0
	if !r.hasQuery() {
		frequency += fade(earlyBonus, wordsBefore)
	}
	if c.is(short) && c.tier != heading {
		frequency *= shortFrequency
	}
	return float32(frequency)
}

// judgeWords sets a candidate's factor, adds the traits that follow from its words, and lowers its tier to suit.
func (r *ranking) judgeWords(c *Candidate, sentence string, counts *tally) {
	isQuestion, hasURL := split.Asks(sentence), counts.symbols > 0 && strings.Contains(sentence, "://")
	first, _ := word.First(sentence)
	c.setIf(startsLower, first.Is(word.Lower) && counts.opening[0].Is(lang.Stop))
	c.setIf(definition, counts.defines)
	c.setIf(refersBack, counts.opening[0].Is(lang.Leaning) && !counts.namesTheText() || counts.startsWith(lang.Leaning, sentence, r.Rules))
	c.setIf(pointsAway, counts.roles.Is(lang.Pointing) || hasURL || counts.startsWith(lang.Promotion, sentence, r.Rules))
	c.setIf(statement, counts.chatter+counts.quotes == 0 && !counts.isTechnical() && !isQuestion && !c.is(introduces))

	factor := penalty(figuresPenalty, counts.numbers+counts.symbols, counts.tokens) * penalty(chatterPenalty, counts.chatter, counts.tokens)
	if c.is(opensParagraph | inItem) {
		factor *= paragraphFactor
	}
	if counts.quotes > 0 {
		factor *= quoteFactor
	}
	if isQuestion {
		factor *= questionFactor
		if c.traits |= asks; r.Blocks[c.block].Start == c.start {
			r.questions++
		}
	}
	if counts.namesTheText() && counts.defines {
		factor *= purposeFactor
	}
	if r.IsMeeting && counts.roles.Is(lang.Decided) {
		factor *= decisionFactor
	} else if r.IsMeeting && counts.roles.Is(lang.Deciding) {
		factor *= promiseFactor
	}
	c.factor = float32(factor / float64(c.words+overheadWords))

	switch {
	case counts.tokens == 0:
		c.tier = markup
	case c.is(introduces):
		c.tier = max(c.tier, heading)
	case counts.isTechnical() || counts.isCaption(sentence):
		c.tier = max(c.tier, fragment)
	case c.is(short | pointsAway):
		c.tier = max(c.tier, weak)
	}
}

// judgePositions applies what depends on the whole text: each sentence's position, and the text's habits of punctuation and capitals.
func (r *ranking) judgePositions(body bodyTotals) {
	brevity := middlingWords / float64(middlingWords+body.words)
	lead := leadBonus * brevity * brevity * penalty(talkPenalty, body.chatter, body.tokens)
	end := endBonus * (1 - brevity)
	if r.hasSections() {
		end = 0 // A heading says where the conclusions are.
	}
	if r.hasQuery() {
		lead = 0 // The candidates come from all over the text, so the first candidate is not its lead.
	}
	// Where most sentences have an end mark, a sentence without one is a heading or is unfinished.
	// Speech is the exception: a long turn often has no end mark.
	isPunctuated := 5*body.terminatedWords > 3*body.words
	isCapitalised := 2*body.lowerWords < body.words
	wordsBefore, sections := 0, newSectionWalk()
	for i := range r.Candidates {
		c := &r.Candidates[i]
		if isPunctuated && !c.is(terminated) && (c.labelWords == 0 || c.is(short)) {
			c.tier = max(c.tier, fragment)
		}
		switch {
		case wordsBefore == 0 && !c.is(afterGap):
			c.traits &^= refersBack // The text's first sentence has nothing to refer to.
		case c.is(startsLower) && !isPunctuated:
			c.traits &^= refersBack // Speech and chat start with "so" and "and" out of habit.
		case c.is(startsLower) && isCapitalised:
			c.traits |= refersBack // The candidate is the tail of a sentence that was broken by code or by a wrong split.
		}
		factor := (1 + fade(lead, wordsBefore)) * sections.next(r, c)
		if c.is(inBody) {
			wordsBefore += int(c.words)
		}
		c.factor *= float32(factor * (1 + fade(end, body.words-wordsBefore)))
	}
}

// terms returns the terms of the ith candidate.
func (r *ranking) terms(i int) []termID {
	start := uint32(0)
	if i > 0 {
		start = r.Candidates[i-1].termsEnd
	}
	return r.index.postings[start:r.Candidates[i].termsEnd]
}

// score returns the score of the ith candidate, given the sentences that have been chosen so far.
func (r *ranking) score(i int) float32 {
	if r.isUnindexed {
		return float32(r.Candidates[i].words) * r.Candidates[i].factor
	}
	var sum float32
	for _, id := range r.terms(i) {
		sum += r.index.terms[id].weight
	}
	return float32(sum*r.Candidates[i].factor) * r.crowding(i)
}

// best returns the index of the candidate with the highest score in the best tier that has any.
func (r *ranking) best() int {
	best, top := 0, r.score(0)
	for i := range r.Candidates {
		if tier, bestTier := r.Candidates[i].tier, r.Candidates[best].tier; tier <= bestTier {
			if score := r.score(i); tier < bestTier || score > top {
				best, top = i, score
			}
		}
	}
	return best
}

// fade returns what is left of a bonus at a distance in words.
func fade(bonus float64, distance int) float64 {
	return bonus * bonusReach / float64(bonusReach+distance)
}

// penalty returns a factor that is 1 if no token is unwanted, and falls towards 1/(1+strength) as more of them are.
func penalty(strength float64, unwanted, tokens int) float64 {
	return 1 / (1 + strength*float64(unwanted)/float64(tokens+1))
}

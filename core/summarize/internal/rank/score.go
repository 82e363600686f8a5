package rank

import (
	"math"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// How often a term counts for each sentence that holds it. The usual is once.
const (
	earlyUse = 1.5  // more at the very start, where a text names its subject
	asideUse = 0.25 // in quoted replies, references and code, which are not what the writer is saying
	shortUse = 0.15 // in a short sentence: mostly "Yes.", labels and page furniture
)

// What a term weighs, next to a content word of the same frequency.
const (
	stopWeight = 0.12
	pairWeight = 0.6  // two content words, each already counted
	loneLoss   = 0.75 // a term in one sentence alone loses this share; in n sentences, an nth of it
)

// What a sentence's score is multiplied by.
const (
	paragraphFactor = 1.15 // it opens a paragraph, or is in a list
	quoteFactor     = 0.8  // reported speech is detail
	questionFactor  = 0.7
	leaningFactor   = 0.75 // it refers to the sentence before, until that is chosen
	decisionFactor  = 1.4  // in a meeting, it says what will be done
	decidedFactor   = 2.2  // or what was decided
	purposeFactor   = 1.8  // it says what the text does: "This paper presents"
	figuresLoss     = 1.5  // per share of its tokens that are numbers or symbols
	chatterLoss     = 7    // per share that are "I", "you" or "um"

	// A short text leads with its news, unless it is talk. A long one ends with its conclusions.
	leadBonus       = 8
	leadChatterLoss = 100 // per share of the whole text's tokens that are chatter
	endBonus        = 0.7
	longText        = 1000 // the words at which a text is half short, half long
)

const (
	// reach is the distance in words at which a bonus for position has halved.
	reach = 100
	// overhead is the words that a sentence is charged beyond its own, so that scraps do not win on density.
	overhead = 8
	// minProse is the fewest words that make a statement worth reading alone.
	minProse = 6
)

// A profile sums up the body of a text.
type profile struct {
	words               int
	terminated, lowered int // the words of the sentences with those traits
	tokens, chatter     int
}

// score indexes the candidates, and gives each term its weight and each candidate its tier and factor.
func (r *ranking) score() {
	words, bytes := 0, 0
	for i := range r.Candidates {
		c := &r.Candidates[i]
		words, bytes = words+int(c.words), bytes+int(c.end-c.start)
	}
	if r.byRelevanceAlone() {
		r.index.close()
	} else {
		r.index.reset(words, bytes)
	}
	early := earlyUse
	if r.hasQuery() {
		early = 0
	}
	var body profile
	for i := range r.Candidates {
		c := &r.Candidates[i]
		block := &r.Blocks[c.block]
		c.tier = tierOf(block)
		c.traits = r.traitsOfPlace(i)
		sentence := c.read(r.Outline.Text[c.start:c.end], r.Rules)
		counts := r.index.add(sentence, uint32(i+1), float32(c.use(block, near(early, body.words))), r.Rules)
		c.postings = uint32(len(r.index.postings))
		c.judge(sentence, &counts, body.words == 0 && !c.traits.has(afterGap))
		if counts.decided && r.IsMeeting {
			c.factor *= decidedFactor
		} else if counts.decides && r.IsMeeting {
			c.factor *= decisionFactor
		}
		if c.traits.has(inBody) {
			body.add(c, &counts)
		}
	}
	r.index.weigh(len(r.Candidates))
	r.place(&body)
}

// tierOf returns the best tier that a sentence of a block can have.
func tierOf(block *outline.Block) tier {
	switch {
	case !block.Role.IsProse():
		return markup
	case block.Standing >= outline.Minor:
		return aside
	case block.Role == outline.Heading:
		return heading
	}
	return prose
}

// traitsOfPlace returns the traits that the ith candidate has by where it stands.
func (r *ranking) traitsOfPlace(i int) (t traits) {
	c := &r.Candidates[i]
	block := &r.Blocks[c.block]
	switch {
	case block.Role == outline.Item:
		t = inItem
	case block.Start == c.start:
		t = opens
	}
	if c.tier == prose {
		t |= inBody
	}
	if r.hasQuery() && r.Relevance[i].AfterGap {
		t |= afterGap
	}
	return t
}

// read returns what a sentence says, which is less its speaker's name: that is in every line, and is no theme.
func (c *Candidate) read(sentence string, rules *lang.Language) string {
	if isCaption(sentence, rules) {
		c.tier = max(c.tier, fragment)
	}
	words := int(c.words) - int(c.labelWords)
	if c.traits.has(opens) && c.labelWords == 0 {
		said := split.Unlabelled(sentence)
		sentence, words = said, words-word.Count(sentence[:len(sentence)-len(said)])
	}
	if first, _ := word.First(sentence); first.Is(word.Han) {
		words /= 2 // a character says about half of what a word does
	}
	if words < minProse {
		c.traits |= short
	}
	return sentence
}

func (p *profile) add(c *Candidate, counts *tally) {
	p.words += int(c.words)
	p.tokens += counts.tokens
	p.chatter += counts.chatter
	if c.traits.has(terminated) {
		p.terminated += int(c.words)
	}
	if c.traits.has(lowered) {
		p.lowered += int(c.words)
	}
}

// use returns how much c adds to the frequency of its terms, given its bonus for coming early.
func (c *Candidate) use(block *outline.Block, bonus float64) float64 {
	use := 1 + bonus
	switch {
	case tierOf(block) >= aside:
		return asideUse
	case c.traits.has(short) && block.Role != outline.Heading:
		return use * shortUse
	}
	return use
}

// judge sets what can be told from a sentence alone.
func (c *Candidate) judge(sentence string, counts *tally, isFirst bool) {
	factor := damp(figuresLoss, counts.numbers+counts.symbols, counts.tokens) * damp(chatterLoss, counts.chatter, counts.tokens) / float64(c.words+overhead)
	if counts.leans && !isFirst {
		c.traits |= leans
	}
	if counts.points || counts.symbols > 0 && strings.Contains(sentence, "://") {
		c.traits |= points
	}
	if outline.EndsInColon(sentence) {
		c.traits |= introduces
	}
	if counts.chatter+counts.quotes == 0 && !counts.isTechnical() && !split.Asks(sentence) && !c.traits.has(introduces) {
		c.traits |= plain
	}
	if counts.defines {
		c.traits |= defines
	}
	if counts.aboutText && counts.defines {
		factor *= purposeFactor
	}
	if counts.lowered {
		c.traits |= lowered
	}
	if counts.quotes > 0 {
		factor *= quoteFactor
	}
	if split.Asks(sentence) {
		factor *= questionFactor
	}
	if c.traits.has(opens | inItem) {
		factor *= paragraphFactor
	}
	if split.Terminated(sentence) {
		c.traits |= terminated
	}
	c.factor, c.tier = float32(factor), max(c.tier, c.tierOfWords(counts))
}

// tierOfWords returns the best tier that a sentence with those words can have.
func (c *Candidate) tierOfWords(counts *tally) tier {
	switch {
	case counts.tokens == 0:
		return markup
	case c.traits.has(introduces):
		return heading
	case counts.isTechnical():
		return fragment
	case c.traits.has(short | points):
		return weak
	}
	return prose
}

// weigh turns the terms' frequencies into weights, in a text of n sentences.
func (x *index) weigh(n int) {
	kinds := [...]float64{contentWord: 1, stopWord: stopWeight, contentPair: pairWeight, mixedPair: 1}
	// Most terms are in few sentences, so the costly part is worked out once for those.
	var rarities [8]float64
	for holders := 1; holders < len(rarities); holders++ {
		rarities[holders] = rarity(holders, n)
	}
	perSentence := 1 / float64(n)
	for i := range x.terms {
		t := &x.terms[i]
		weight := float64(t.weight) * kinds[t.kind]
		if int(t.sentences) < len(rarities) {
			weight *= rarities[t.sentences]
		} else {
			weight *= rarity(int(t.sentences), n)
		}
		// A term that runs through the whole text counts up to twice one that stays in a passage.
		t.weight = float32(weight * (1 + float64(float64(t.last-t.first)*perSentence)))
	}
	x.terms[0].weight = 0
}

// rarity discounts a term that too few of n sentences hold to be a theme, or too many to tell them apart.
func rarity(holders, n int) float64 {
	return (1 - loneLoss/float64(holders)) * math.Sqrt(flat.Log2(1+float64(n)/float64(holders)))
}

// place applies what depends on the text as a whole: position, and its habits of punctuation.
func (r *ranking) place(body *profile) {
	brevity := longText / float64(longText+body.words)
	lead := leadBonus * brevity * brevity * damp(leadChatterLoss, body.chatter, body.tokens)
	end := endBonus * (1 - brevity)
	if r.hasSections() {
		end = 0 // A heading says where the conclusions are.
	}
	if r.hasQuery() {
		lead = 0 // The candidates are passages from all over the text, so the first is no lead.
	}
	// Where most sentences have a full stop, one without is a heading or a stub. In a chat it is not.
	punctuated := 5*body.terminated > 3*body.words
	// Where most have a capital, one without is the tail of another.
	capitalised := 2*body.lowered < body.words
	before, sections := 0, sectionWalk{heading: outline.None, main: outline.None}
	for i := range r.Candidates {
		c := &r.Candidates[i]
		if punctuated && !c.traits.has(terminated) && (c.labelWords == 0 || c.traits.has(short)) {
			c.tier = max(c.tier, fragment)
		}
		switch {
		case !punctuated && c.traits.has(lowered):
			c.traits &^= leans // Speech and chat start with "so" and "and" out of habit.
		case capitalised && c.traits.has(lowered) && before > 0:
			c.traits |= leans
		}
		factor := (1 + near(lead, before)) * sections.factor(r, i)
		if c.traits.has(leans) {
			factor *= leaningFactor
		}
		if c.traits.has(inBody) {
			before += int(c.words)
		}
		c.factor *= float32(factor * (1 + near(end, body.words-before)))
	}
}

// value returns the score of the ith candidate, given what is already chosen.
func (r *ranking) value(i int) float32 {
	var sum float32
	if r.byRelevanceAlone() {
		sum = float32(r.Candidates[i].words)
	}
	for _, id := range r.terms(i) {
		sum += r.index.terms[id].weight
	}
	return float32(sum*r.Candidates[i].factor) * r.crowding(i)
}

// near returns what is left of a bonus at a distance of so many words.
func near(bonus float64, words int) float64 { return bonus * reach / float64(reach+words) }

// damp returns a factor that falls from 1 as part takes up more of whole.
func damp(loss float64, part, whole int) float64 {
	return 1 / (1 + loss*float64(part)/float64(whole+1))
}

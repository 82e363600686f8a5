package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A sentence usually adds 1 to the frequency of each of its terms. These are the exceptions.
const (
	earlyBonus     = 1.5  // is added at the very start of a text, where the subject is named
	earlyReach     = 100  // is the distance in words at which earlyBonus has halved
	asideFrequency = 0.25 // in quoted replies, references and code, which are not what the writer is saying
	shortFrequency = 0.15 // in short sentences, which are mostly "Yes.", labels and menus
)

// A ranking is a text whose candidates have been indexed and scored.
type ranking struct {
	*Ranker
	Text
	questions   int // how many blocks open with a question
	bodyWords   int
	titleLength int // how many words the title has, apart from stop words
}

// bodyTotals are sums over the sentences of a text's own prose.
type bodyTotals struct {
	words, tokens, chatter, parties, capitals, ideographs int
	// These are the words of the sentences that are terminated, that start in lower case, and that are items or unterminated.
	terminatedWords, lowerWords, noteWords int
}

func (b *bodyTotals) add(c *Candidate, counts *tally, isItem bool) {
	words := int(c.words)
	b.words, b.tokens, b.chatter, b.parties = b.words+words, b.tokens+counts.tokens, b.chatter+counts.chatter, b.parties+counts.parties
	b.capitals, b.ideographs = b.capitals+counts.capitals, b.ideographs+counts.tokens*count(counts.startsWithHan)
	b.terminatedWords += words * count(c.is(terminated))
	b.lowerWords += words * count(c.is(startsLower))
	b.noteWords += words * count(isItem || !c.is(terminated))
}

// rank indexes the candidates, and gives each term its weight and each candidate its tier, traits and factor.
func (ranker *Ranker) rank(text Text) ranking {
	r := ranking{Ranker: ranker, Text: text}
	r.index.reset(r.Candidates, text.hasQuery())
	var body bodyTotals
	for i := range r.Candidates {
		c := &r.Candidates[i]
		sentence, role := r.Outline.Text[c.start:c.end], r.Blocks[c.block].Role
		r.classify(i, sentence)
		counts := r.index.add(sentence, uint32(i+1), r.frequency(c, body.words), r.Rules)
		c.termsEnd = uint32(len(r.index.postings))
		r.judgeWords(c, sentence, &counts)
		if c.is(inBody) {
			body.add(c, &counts, role == outline.Item)
		} else if role == outline.Heading {
			r.index.markHeading(r.terms(i))
		}
	}
	r.index.weigh(len(r.Candidates))
	for _, line := range [...]outline.BlockID{r.Title, r.Subtitle} {
		if line != outline.None {
			r.titleLength += r.index.markTitle(r.TextOf(line), r.Rules)
		}
	}
	r.bodyWords = body.words
	r.judgeByHabits(&body)
	r.setFactors(&body)
	return r
}

// frequency returns how much a sentence adds to the frequency of each of its terms.
func (r *ranking) frequency(c *Candidate, wordsBefore int) float32 {
	if c.tier >= aside {
		return asideFrequency
	}
	frequency := float32(1)
	if !r.hasQuery() {
		frequency += float32(earlyBonus * fade(earlyReach, float32(wordsBefore)))
	}
	if c.is(short) && c.tier != heading {
		frequency *= shortFrequency
	}
	return frequency
}

// setFactors makes each candidate's score start at its worth, and fall with the weights of its terms.
func (r *ranking) setFactors(body *bodyTotals) {
	table, kinds := &weights, body.kinds(r)
	if r.Trial != nil {
		table = r.Trial.Weights
	}
	mixed := table.forText(&kinds)
	var f Features
	w := walk{bodyWords: body.words, heading: outline.None, main: outline.None, block: outline.None}
	for i := range r.Candidates {
		c, sums := &r.Candidates[i], r.sumTerms(i)
		words := r.wordsWithNeeds(i)
		f.setTerms(c, &sums, r.titleLength)
		f.setCues(c, sums.roles)
		f.setShape(c, words)
		w.setPlace(&f, r, c)
		if r.hasQuery() {
			clear(f[atStart : firstSentence+1]) // The candidates come from all over the text, so the first is not its lead.
			f[ownMatch], f[passageMatch] = r.Relevance[i].Match, flat.Log32(r.Relevance[i].Passage)
		}
		if r.Trial != nil && r.Trial.Observe != nil && c.tier == prose {
			r.Trial.Observe(Observation{r.Outline.Text[c.start:c.end], words, f, kinds})
		}
		worth := flat.Exp32(f.dot(&mixed))
		if c.tier == markup && !r.hasQuery() {
			worth = 1 / float32(i+1) // The weights know nothing of code and rows, which read best from their start.
		}
		c.factor = worth / sums.weight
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
	var sum float32
	for _, id := range r.terms(i) {
		sum += r.index.terms[id].weight
	}
	return (sum + leastWeight) * r.Candidates[i].factor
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

// saysTitle reports whether the ith candidate has every word of the title.
func (r *ranking) saysTitle(i int) bool {
	return r.titleLength > 0 && r.sumTerms(i).inTitle == r.titleLength
}

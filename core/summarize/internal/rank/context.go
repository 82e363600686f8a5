package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// This file keeps a sentence from being chosen without the sentences that give it its meaning.

// maxNeeds bounds the sentences that come with one sentence. It is enough for a list inside a list, under a heading.
const maxNeeds = 5

// These are the results of ranking.need that are no index.
const (
	needsNothing = -1
	needsMissing = -2 // It refers back to a sentence that is not a candidate.
)

// need returns the index of the candidate that the ith candidate cannot be understood without: the sentence that it refers back to, or else its lead-in.
func (r *ranking) need(i int) int {
	c := &r.Candidates[i]
	leadIn, hasLeadIn := r.leadIn(i)
	// An item that goes on from its lead-in, as in "and pay the rent", does not refer to the item before.
	goesOn := hasLeadIn && c.is(startsLower) && r.Blocks[c.block].Start == c.start
	followsProse := i > 0 && !c.is(afterGap) && r.Candidates[i-1].tier != markup
	switch refers := c.is(refersBack) && !goesOn; {
	case refers && !followsProse:
		return needsMissing
	case refers:
		return i - 1
	case hasLeadIn && leadIn < i:
		return leadIn
	}
	return needsNothing
}

// wordsWithNeeds returns the words of the ith candidate and of the sentences that it needs.
func (r *ranking) wordsWithNeeds(i int) (words int) {
	for n := 0; i >= 0 && n <= maxNeeds; n++ {
		words += int(r.Candidates[i].words)
		i = r.need(i)
	}
	return words
}

// pickWithNeeds picks the ith candidate and the sentences that it needs, unless they do not all fit.
// t is the tier that is being drawn on. For the best tier, a needed sentence that would read badly also prevents the pick.
func (s *selection) pickWithNeeds(i int, t tier) (picked bool) {
	var memory [1 + maxNeeds]int
	group, size := append(memory[:0], i), s.Candidates[i].size()
	for above := s.need(i); above != needsNothing; above = s.need(above) {
		if above == needsMissing || above < s.floor || len(group) == len(memory) {
			if t < fragment {
				return false
			}
			break
		}
		needed := &s.Candidates[above]
		if needed.tier == chosen {
			break
		}
		// A label and a question have their own end marks, and what follows them cannot do without them.
		isHeading := s.Blocks[needed.block].Role == outline.Heading && !s.Blocks[needed.block].IsLabel() && !needed.is(asks)
		runsOn := isHeading && s.IsVerbatim && s.Release == outline.None
		isPointless := needed.is(pointsAway) && !needed.is(introduces)
		if t == prose && (runsOn || isPointless) {
			return false
		}
		wouldOpenWithHeading := isHeading && t != prose && s.used.Sentences == 0
		if wouldOpenWithHeading && (runsOn || !size.Plus(needed.size()).Within(s.limit)) {
			break // An item that opens the summary cannot be taken for part of another list, so it can do without its heading.
		}
		group, size = append(group, above), size.Plus(needed.size())
	}
	if !s.used.Plus(size).Within(s.limit) {
		return false
	}
	for _, member := range group {
		s.pick(member)
	}
	return true
}

// pickIntroduced picks the ith candidate along with the first sentence that it introduces, if there is one and both fit.
func (s *selection) pickIntroduced(i int) (picked bool) {
	next := i + 1
	if !s.Candidates[i].is(introduces) || next == len(s.Candidates) || s.Candidates[next].tier == chosen || s.need(next) != i {
		return false
	}
	return s.pickIntroduced(next) || s.pickWithNeeds(next, weak)
}

// leadIn returns the index of the candidate that introduces the ith candidate, if any. That is its label, the question that it answers,
// or the lead-in of an item or a table's row. A later sentence of an item with no label is introduced by the item's first sentence.
func (r *ranking) leadIn(i int) (leadIn int, found bool) {
	c := &r.Candidates[i]
	id := c.block
	if id > 0 && r.Blocks[id-1].IsLabel() {
		return search(r.Candidates, int(r.Blocks[id-1].Start))
	}
	isLabel := r.Blocks[id].IsLabel() && int(id)+1 < len(r.Blocks)
	if isLabel {
		id++ // The label stands for its block.
	}
	block := &r.Blocks[id]
	if block.Role == outline.Paragraph && r.questions >= minQuestions {
		if question, found := r.question(i); found {
			return question, true
		}
	}
	if r.isNote(c) || r.isBareFigure(c) {
		return search(r.Candidates, int(r.Blocks[r.SectionOf(id)].Start))
	}
	if block.Role != outline.Item && block.Role != outline.TableRows {
		return 0, false
	}
	if first, found := search(r.Candidates, int(block.Start)); found && first != i && block.Role == outline.Item && !isLabel {
		return first, true
	}
	above := r.Introduction(id)
	if above == outline.None {
		return 0, false
	}
	next, _ := search(r.Candidates, r.LeadInOffset(above)+1)
	return next - 1, next > 0 && r.Candidates[next-1].block == above
}

// isNote reports whether a candidate is a line with no end mark under a heading, as on a slide. It stands under that heading as an item would.
func (r *ranking) isNote(c *Candidate) bool {
	if c.is(terminated|introduces) || c.labelWords > 0 || r.IsVerbatim || r.Blocks[c.block].Role != outline.Paragraph {
		return false
	}
	heading := r.SectionOf(c.block)
	return heading != outline.None && heading != r.Title
}

// isBareFigure reports whether a candidate gives a sum or a share under a heading. "Revenue fell 4%" may be true only of the part of a firm that the heading names.
func (r *ranking) isBareFigure(c *Candidate) bool {
	if !c.is(hasMoney|hasPercent) || c.labelWords > 0 || r.IsVerbatim || r.Blocks[c.block].Role != outline.Paragraph {
		return false
	}
	heading := r.SectionOf(c.block)
	if heading == outline.None || heading == r.Title || heading == r.Subtitle {
		return false
	}
	return !r.Rules.WordRoles(r.TextOf(heading)).Is(lang.SectionNames | lang.Opening)
}

// A text is a list of questions if minQuestions of its blocks open with one. A paragraph that asks counts
// only if one block in maxBlocksPerQuestion does, since an essay or a talk asks a question now and then too.
const minQuestions, maxBlocksPerQuestion = 2, 4

// question returns the index of the question that the ith candidate answers, in a list of questions.
// The question opens the candidate's paragraph, or is the whole paragraph before, or is its heading.
func (r *ranking) question(i int) (question int, found bool) {
	id := r.Candidates[i].block
	opensWithQuestion := func(id outline.BlockID) bool {
		question, found = search(r.Candidates, int(r.Blocks[id].Start))
		return found && r.Candidates[question].is(asks)
	}
	if r.questions*maxBlocksPerQuestion >= len(r.Blocks) && !r.HasSpeakers {
		followsQuestion := func() bool { return id > 0 && opensWithQuestion(id-1) && r.Candidates[question+1].block != id-1 }
		if opensWithQuestion(id) || followsQuestion() {
			return question, question != i
		}
	}
	heading := r.SectionOf(id)
	found = heading != outline.None && heading != r.Title && opensWithQuestion(heading)
	return question, found
}

// pickOpening picks what tells a reader which thing the text is about, if the title cannot:
// the heading of a changelog's newest release, or a first sentence that is a tagline or a definition.
func (s *selection) pickOpening() {
	if s.Release != outline.None {
		i, found := search(s.Candidates, int(s.Blocks[s.Release].Start))
		if found && s.Candidates[i].size().Plus(budget.SentenceOf(2*minProseWords)).Within(s.limit) { // A change must fit too.
			s.pick(i)
		}
		return
	}
	const maxBefore = 24 // A title, badges and a header of fields may come first.
	for i := range s.Candidates[:min(len(s.Candidates), maxBefore)] {
		c := &s.Candidates[i]
		if c.tier > weak {
			continue
		}
		isStatement := !c.is(asks|pointsAway|refersBack|quotes) && c.labelWords == 0
		definesTitle := c.is(definition) && (s.titleLength == 0 || s.sumTerms(i).inTitle > 0)
		if isStatement && (s.isTagline(c) || definesTitle) {
			s.pickWithNeeds(i, weak)
			return
		}
		if !c.is(short) {
			return
		}
	}
}

// isTagline reports whether a candidate is a paragraph of one short sentence, right under a title that is only a name.
func (r *ranking) isTagline(c *Candidate) bool {
	const maxNameWords, minWords, maxWords = 2, 4, 25
	isUnderName := r.Title != outline.None && c.block == r.Title+1 && r.titleLength <= maxNameWords
	isShortSentence := c.is(terminated) && minWords <= c.words && c.words <= maxWords
	return isUnderName && isShortSentence && r.Blocks[c.block].Role == outline.Paragraph && r.Blocks[c.block].Start == c.start
}

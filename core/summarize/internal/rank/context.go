package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// This file keeps a sentence from being chosen without the sentences that give it its meaning.

// maxLeadIns bounds the lead-ins of one sentence. It is enough for a list inside a list, under a heading.
const maxLeadIns = 5

// lacksAntecedent reports whether the ith candidate refers back to a sentence that is not in the summary.
func (s *selection) lacksAntecedent(i int) bool {
	c := &s.Candidates[i]
	return c.is(refersBack) && (c.is(afterGap) || i > 0 && s.Candidates[i-1].tier != chosen)
}

// requeueFollower gives the ith candidate another chance if it refers back to the sentence that has just been chosen from tier t.
func (s *selection) requeueFollower(i int, t tier) {
	if i == len(s.Candidates) || t != prose {
		return
	}
	if c := &s.Candidates[i]; c.tier == weak && c.is(refersBack) && !c.is(afterGap|short|pointsAway) {
		c.tier = prose
		s.queue.push(newEntry(s.score(i), i))
	}
}

// pickWithLeadIns picks the ith candidate and the lead-ins that it stands under, unless they do not all fit.
// t is the tier that is being drawn on. For the best tier, a lead-in that would read badly also prevents the pick.
func (s *selection) pickWithLeadIns(i int, t tier) (picked bool) {
	var memory [1 + maxLeadIns]int
	group, size := append(memory[:0], i), s.Candidates[i].size()
	for above, found := s.leadIn(i); found && s.Candidates[above].tier != chosen; above, found = s.leadIn(above) {
		leadIn := &s.Candidates[above]
		// A label and a question have their own end marks, and what follows them cannot do without them.
		isHeading := s.Blocks[leadIn.block].Role == outline.Heading && !s.Blocks[leadIn.block].IsLabel() && !leadIn.is(asks)
		runsIntoItem := isHeading && s.IsVerbatim && s.Release == outline.None
		if len(group) == len(memory) || t == prose && (leadIn.is(refersBack|pointsAway) || runsIntoItem) {
			return false
		}
		if isHeading && t != prose && s.used.Sentences == 0 && (runsIntoItem || !size.Plus(leadIn.size()).Within(s.limit)) {
			break // An item that opens the summary cannot be taken for part of another list, so it can do without its heading.
		}
		group, size = append(group, above), size.Plus(leadIn.size())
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
	if !s.Candidates[i].is(introduces) || i+1 == len(s.Candidates) || s.Candidates[i+1].tier == chosen {
		return false
	}
	if leadIn, found := s.leadIn(i + 1); !found || leadIn != i {
		return false
	}
	return s.pickIntroduced(i+1) || s.pickWithLeadIns(i+1, weak)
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
		return r.question(i)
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
		if opensWithQuestion(id) || id > 0 && opensWithQuestion(id-1) && r.Candidates[question+1].block != id-1 {
			return question, question != i
		}
	}
	heading := r.SectionOf(id)
	found = heading != outline.None && heading != r.Title && opensWithQuestion(heading)
	return question, found
}

// pickOpening picks the sentence that tells a reader what the text is, if the text has such a sentence.
func (s *selection) pickOpening() {
	if s.Release != outline.None {
		// A changelog's summary names its release, unless that would leave no room for a change.
		if i, found := search(s.Candidates, int(s.Blocks[s.Release].Start)); found && s.Candidates[i].size().Plus(budget.SentenceOf(2*minProseWords)).Within(s.limit) {
			s.pick(i)
		}
	} else if i, found := s.opening(); found {
		s.pickWithLeadIns(i, weak)
	}
}

// opening returns the index of the first full sentence of the author's summary, of a tagline right under the title,
// or of a definition that is the text's first full sentence.
func (r *ranking) opening() (i int, found bool) {
	const minTaglineWords = 4
	const maxBeforeDefinition = 24 // A title, badges and a header of fields may come first.
	isFirst := true
	for i := range r.Candidates {
		c := &r.Candidates[i]
		if !c.is(inBody) || c.is(inItem) || c.words < minTaglineWords {
			continue
		}
		followsTitle := i > 0 && r.Candidates[i-1].block == r.Title
		isTagline := followsTitle && c.is(statement) && (c.is(terminated) || !c.is(short))
		isDefinition := isFirst && i < maxBeforeDefinition && c.tier <= weak && c.is(definition) && c.is(statement) && !c.is(refersBack)
		if isTagline || isDefinition || c.tier == prose && r.Blocks[c.block].Standing == outline.Abstract {
			return i, !c.is(pointsAway) && c.labelWords == 0
		}
		isFirst = isFirst && c.tier > weak
	}
	return 0, false
}

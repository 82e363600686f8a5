package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// These functions keep a sentence from being chosen without the sentences that give it its meaning.

// maxLeadIns bounds the lead-ins of one sentence: those of a list inside a list, under a heading.
const maxLeadIns = 5

// pickWithContext picks the ith candidate, unless it cannot be read without a sentence that the summary lacks.
func (s *selection) pickWithContext(i int, t tier) (picked bool) {
	c := &s.Candidates[i]
	_, hasLeadIn := s.leadIn(i)
	opensItem := hasLeadIn && s.Blocks[c.block].Start == c.start
	if c.traits.has(leans) && !opensItem && t < fragment && (c.traits.has(afterGap) || i > 0 && s.Candidates[i-1].tier != chosen) {
		return false
	}
	if c.traits.has(introduces) && t != heading {
		return false
	}
	return s.pickWithLeadIns(i, t)
}

// pickWithLeadIns picks the ith candidate and the lead-ins that it stands under, unless they do not all fit.
// While sound prose is at hand, it also refuses a lead-in that leans on yet another sentence, or that would run into its list.
func (s *selection) pickWithLeadIns(i int, t tier) (picked bool) {
	var memory [1 + maxLeadIns]int
	group, size := append(memory[:0], i), s.Candidates[i].size()
	for above, found := s.leadIn(i); found && s.Candidates[above].tier != chosen; above, found = s.leadIn(above) {
		leadIn := &s.Candidates[above]
		isHeading := s.Blocks[leadIn.block].Role == outline.Heading
		runsOn := isHeading && s.IsVerbatim && s.Release == outline.None
		if len(group) == len(memory) || t == prose && (leadIn.traits.has(leans|points) || runsOn) {
			return false
		}
		if isHeading && t != prose && s.used.Sentences == 0 && (runsOn || !size.Plus(leadIn.size()).Within(s.limit)) {
			break // The item would be all the summary, so it cannot be taken for part of another list.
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

// leadIn returns the candidate that introduces the list or the table that the ith candidate is in.
func (r *ranking) leadIn(i int) (leadIn int, found bool) {
	block := r.Candidates[i].block
	switch b := &r.Blocks[block]; {
	case b.Role != outline.Item && b.Role != outline.TableRows:
		return 0, false
	case b.Role == outline.Item && b.Start != r.Candidates[i].start:
		if first, found := search(r.Candidates, int(b.Start)); found {
			return first, true // An item's first sentence says what the rest are about.
		}
	}
	above := r.Introduction(block)
	if above == outline.None {
		return 0, false
	}
	// A list follows from the last sentence before it, but an item that has a list under it is named by its first.
	span := r.SpanOf(above)
	leadIn, _ = search(r.Candidates, span.Start)
	if r.Blocks[above].Role == outline.Paragraph || outline.EndsInColon(span.Of(r.Outline.Text)) {
		leadIn, _ = search(r.Candidates, span.End)
		leadIn--
	}
	return leadIn, 0 <= leadIn && leadIn < i && r.Candidates[leadIn].block == above
}

// pickOpening picks the sentence that tells a reader what the text is, if the text has one.
func (s *selection) pickOpening() {
	if s.Release != outline.None {
		// A changelog's summary names its release, unless that would leave no room for a change.
		if i, found := search(s.Candidates, int(s.Blocks[s.Release].Start)); found && s.Candidates[i].size().Plus(budget.SentenceOf(2*minProse)).Within(s.limit) {
			s.pick(i)
		}
	} else if i, found := s.opening(); found {
		s.pickWithLeadIns(i, weak)
	}
}

// opening returns the text's first statement if that says what the text or its subject is.
// The statement does so by opening the author's summary, or with a word such as "is".
func (r *ranking) opening() (i int, found bool) {
	const maxBefore, minWords = 24, 4 // A title, badges and a header of fields may come first.
	for i := range r.Candidates {
		c := &r.Candidates[i]
		if r.Blocks[c.block].Standing != outline.Abstract || !c.traits.has(inBody) || c.traits.has(inItem) || c.words < minWords {
			continue
		}
		underTitle := i > 0 && r.Blocks[r.Candidates[i-1].block].Role == outline.Heading
		if c.tier == prose || underTitle && c.traits.has(plain) && (c.traits.has(terminated) || c.words >= minProse) {
			return i, !c.traits.has(points) && c.labelWords == 0
		}
	}
	for i := range min(len(r.Candidates)-1, maxBefore) {
		c, next := &r.Candidates[i], &r.Candidates[i+1]
		if !c.traits.has(inBody) || c.traits.has(inItem) || c.words < minWords {
			continue
		}
		title := r.Blocks[r.Candidates[0].block].Kind
		underTitle := i > 0 && title.Role == outline.Heading && title.Level != outline.UnknownLevel && !r.Candidates[i-1].traits.has(inBody)
		isTagline := underTitle && c.traits.has(opens) && next.traits.has(opens) && c.traits.has(plain) && (c.traits.has(terminated) || c.words >= minProse)
		if isTagline || c.tier <= weak {
			return i, (isTagline || c.traits.has(defines) && c.traits.has(plain)) && c.labelWords == 0 && !c.traits.has(leans|points)
		}
	}
	return 0, false
}

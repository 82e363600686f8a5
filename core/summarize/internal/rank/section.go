package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// What a sentence's score is multiplied by for its place in the outline. Flat prose has none of these.
const (
	abstractFactor   = 8
	openingFactor    = 1.15 // It is the first sentence under a heading.
	conclusionFactor = 2.0
	depthFactor      = 0.85 // for each level that its heading is below a main section's
	firstBonus       = 1    // It is added to 1 in the first main section. The second gets half of it, and so on.
	itemFactor       = 0.9

	// These apply once for each sentence that has been chosen from the same main section, or from the same list.
	sectionFactor = 0.85
	listFactor    = 0.7
)

// maxCrowding stops those two before scores vanish in a long summary.
const maxCrowding = 3

// A sectionWalk follows the candidates through the sections of their text.
type sectionWalk struct {
	heading, main outline.BlockID
	mainSections  int // how many with prose of their own have come before
	headingFactor float64
	words         int // of the prose under the heading so far
}

// factor returns what the score of the ith candidate is multiplied by. It must be given the candidates in order.
func (w *sectionWalk) factor(r *ranking, i int) float64 {
	c := &r.Candidates[i]
	block := &r.Blocks[c.block]
	if !c.traits.has(inBody) || r.hasQuery() {
		return 1
	}
	if block.Heading != w.heading || w.headingFactor == 0 {
		if main := r.MainSection(block.Heading); main != w.main {
			if w.main != outline.None && w.headingFactor > 0 {
				w.mainSections++
			}
			w.main = main
		}
		w.heading, w.headingFactor, w.words = block.Heading, w.factorOf(r, block.Heading), 0
	}
	factor, before := w.headingFactor, w.words
	w.words += int(c.words)
	switch {
	case block.Standing == outline.Abstract:
		factor = abstractFactor * (1 + near(1, before))
	case before == 0 && c.traits.has(opens) && r.isMarked(block.Heading):
		factor *= openingFactor
	}
	if c.traits.has(inItem) {
		factor *= itemFactor
	}
	return factor
}

// isMarked reports whether a heading is one that the author marked or numbered, and not a guess.
func (r *ranking) isMarked(heading outline.BlockID) bool {
	return heading != outline.None && r.Blocks[heading].Level != outline.UnknownLevel
}

func (w *sectionWalk) factorOf(r *ranking, heading outline.BlockID) float64 {
	if !r.isMarked(heading) {
		return 1
	}
	if r.Rules.WordRoles(r.TextOf(heading)).Is(lang.Conclusion) {
		if r.IsMeeting {
			return abstractFactor // It is the secretary's own summary of one item.
		}
		return conclusionFactor
	}
	factor := 1 + firstBonus/float64(1+w.mainSections)
	for main := r.MainSection(heading); heading != main && main != outline.None; heading = r.Blocks[heading].Heading {
		factor *= depthFactor
	}
	return factor
}

// hasSections reports whether the text's last sentences stand under a heading that the author marked.
func (r *ranking) hasSections() bool {
	return r.isMarked(r.MainSection(r.Blocks[r.Candidates[len(r.Candidates)*3/4].block].Heading))
}

// groups returns the main section and the list that the ith candidate is in. A list is known by the block that it stands under.
func (r *ranking) groups(i int) (section, list outline.BlockID) {
	block := &r.Blocks[r.Candidates[i].block]
	section, list = outline.None, outline.None
	if block.Standing != outline.Body || r.hasQuery() {
		return section, list
	}
	if main := r.MainSection(block.Heading); r.isMarked(main) && r.Release == outline.None {
		section = main
	}
	if block.Role == outline.Item {
		list = max(block.LeadIn, block.Heading) + 1 // That block may be a section's heading too, so the one after it stands in.
	}
	return section, list
}

// crowd notes that the ith candidate has been chosen, which counts against the others in its section and its list.
func (r *ranking) crowd(i int) {
	section, list := r.groups(i)
	for _, group := range [...]outline.BlockID{section, list} {
		if group != outline.None && r.Candidates[i].traits.has(inBody) && !r.Candidates[i].traits.has(introduces) {
			r.picks[group] = min(r.picks[group]+1, maxCrowding)
		}
	}
}

// crowding returns what the ith candidate's score is multiplied by for the chosen sentences around it.
func (r *ranking) crowding(i int) float32 {
	section, list := r.groups(i)
	factor := float32(1)
	for n := uint8(0); section != outline.None && n < r.picks[section]; n++ {
		factor *= sectionFactor
	}
	for n := uint8(0); list != outline.None && n < r.picks[list]; n++ {
		factor *= listFactor
	}
	return factor
}

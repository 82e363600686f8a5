package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A sentence's score is multiplied by these factors for its place in the outline. None applies to flat prose.
const (
	abstractFactor   = 8    // is in the author's own summary
	openingFactor    = 1.15 // is the first sentence under a heading
	conclusionFactor = 2.0  // is under a heading such as "Conclusion"
	depthFactor      = 0.85 // once for each level that its heading is below the main section's
	itemFactor       = 0.9  // is in a list

	// These apply once for each sentence that has already been chosen from the same main section, or the same list.
	sectionFactor = 0.85
	listFactor    = 0.7
)

// maxCrowding bounds how often sectionFactor and listFactor apply. Otherwise scores would vanish in a long summary.
const maxCrowding = 3

// A sectionWalk follows the candidates, in order, through the sections of their text.
type sectionWalk struct {
	heading, main outline.BlockID // the last candidate's heading and main section
	mainSections  int             // how many main sections with prose came before main
	headingFactor float64
	words         int // of the prose under the heading so far
}

func newSectionWalk() sectionWalk {
	return sectionWalk{heading: outline.None, main: outline.None, headingFactor: 1}
}

// next moves to the next candidate, and returns the factor for its place in the outline.
func (w *sectionWalk) next(r *ranking, c *Candidate) float64 {
	block := &r.Blocks[c.block]
	if !c.is(inBody) || r.hasQuery() {
		return 1
	}
	if heading := r.SectionOf(c.block); heading != w.heading {
		main := r.MainSection(heading)
		if main != w.main && w.main != outline.None {
			w.mainSections++
		}
		w.heading, w.main, w.words = heading, main, 0
		w.headingFactor = w.factorOfHeading(r)
	}
	factor, wordsBefore := w.headingFactor, w.words
	w.words += int(c.words)
	switch {
	case block.Standing == outline.Abstract:
		factor = abstractFactor * (1 + fade(1, wordsBefore))
	case wordsBefore == 0 && c.is(opensParagraph) && r.isMarked(w.heading):
		factor *= openingFactor
	}
	if c.is(inItem) {
		factor *= itemFactor
	}
	return factor
}

// factorOfHeading returns the factor that all the sentences under the current heading share.
func (w *sectionWalk) factorOfHeading(r *ranking) float64 {
	if !r.isMarked(w.heading) {
		return 1
	}
	if r.Rules.WordRoles(r.TextOf(w.heading)).Is(lang.Conclusion) {
		if r.IsMeeting {
			return abstractFactor // In minutes, a conclusion is the secretary's own summary of one topic.
		}
		return conclusionFactor
	}
	factor := 1 + 1/float64(1+w.mainSections) // 2 in the first main section, 1.5 in the second, and so on
	for heading := w.heading; heading != w.main && w.main != outline.None; heading = r.Blocks[heading].Heading {
		factor *= depthFactor
	}
	return factor
}

// isMarked reports whether the author marked or numbered a heading. Other headings are only guessed from the layout.
func (r *ranking) isMarked(heading outline.BlockID) bool {
	return heading != outline.None && r.Blocks[heading].Level != outline.UnknownLevel
}

// hasSections reports whether the sentence three quarters of the way through the text stands in a marked section.
func (r *ranking) hasSections() bool {
	return r.isMarked(r.MainSection(r.SectionOf(r.Candidates[len(r.Candidates)*3/4].block)))
}

// groups returns the indexes in picks of the ith candidate's main section and list. Either may be None.
// A section's index is its heading's. A list's index is that of the block after its lead-in or heading,
// since the heading's own index may be taken by the section.
func (r *ranking) groups(i int) (section, list outline.BlockID) {
	block := &r.Blocks[r.Candidates[i].block]
	section, list = outline.None, outline.None
	if block.Standing != outline.Body || r.hasQuery() {
		return section, list
	}
	if main := r.MainSection(r.SectionOf(r.Candidates[i].block)); r.isMarked(main) && r.Release == outline.None {
		section = main
	}
	if block.Role == outline.Item {
		list = max(block.LeadIn, r.SectionOf(r.Candidates[i].block)) + 1
	}
	return section, list
}

// countPick records that the ith candidate has been chosen from its section and its list. Headings and lead-ins do not count.
func (r *ranking) countPick(i int) {
	section, list := r.groups(i)
	for _, group := range [...]outline.BlockID{section, list} {
		if c := &r.Candidates[i]; group != outline.None && c.is(inBody) && !c.is(introduces) {
			r.picks[group] = min(r.picks[group]+1, maxCrowding)
		}
	}
}

// crowding returns the factor by which the sentences chosen from its section and its list lower the ith candidate's score.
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

package ask

import (
	"cmp"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxUnits bounds the matches that an answer is made from, and so the answer's memory. A thousand units are about 20,000 words.
const maxUnits = 1000

// An answer often goes on after the sentence that has the question's words. So the best few units are leaders,
// and each unit that follows a leader gets at least a share of the score of the unit before it.
const (
	leaders       = 10
	followerShare = 0.85
	itemShare     = 0.95 // the share for a follower in the list or the code that the leader introduces
)

// minShare is the least share of the best score that makes a unit worth showing.
const minShare = 0.3

// A unitRef identifies a unit of a document: a sentence, a table row or a few lines of code.
type unitRef struct {
	source *source
	unit   int
}

func (r unitRef) score() float32        { return r.source.Units[r.unit].Score }
func (r unitRef) id() outline.BlockID   { return r.source.Units[r.unit].Block }
func (r unitRef) block() *outline.Block { return &r.source.Blocks[r.id()] }
func (r unitRef) text() string          { return r.source.UnitSpan(r.unit).Of(r.source.Text) }
func (r unitRef) at(unit int) unitRef   { return unitRef{r.source, unit} }

// inTextOrder and bestFirst compare units, for sorting.
func inTextOrder(a, b unitRef) int {
	if a.source != b.source {
		return a.source.compare(&b.source.origin)
	}
	return a.unit - b.unit
}

func bestFirst(a, b unitRef) int {
	if a.score() != b.score() {
		return cmp.Compare(b.score(), a.score())
	}
	return inTextOrder(a, b)
}

// unitsFor returns how many matches an answer within a budget is made from.
func unitsFor(limit budget.Size) int { return min(limit.Words, limit.Chars, maxUnits) }

// bestUnits returns the units that are worth showing, best first.
func bestUnits(sources []*source, limit budget.Size) []unitRef {
	for _, leader := range highest(sources, leaders, true) {
		raiseFollowers(leader)
	}
	best := highest(sources, unitsFor(limit), false)
	if len(best) == 0 {
		return highest(sources, 1, true) // A heading with nothing under it is all that matches.
	}
	return best
}

// highest returns the n units with the highest scores, best first, without any that are under minShare of the best score.
// A label is not an answer, so labels are left out unless withLabels is set.
func highest(sources []*source, n int, withLabels bool) []unitRef {
	var floor float32
	for _, s := range sources {
		floor = max(floor, minShare*s.top)
	}
	best := make([]unitRef, 0, 2*n)
	trim := func() { // keeps the best n, and raises the floor to the last of them
		slices.SortFunc(best, bestFirst)
		if len(best) >= n {
			best, floor = best[:n], best[n-1].score()
		}
	}
	for _, s := range sources {
		for i := 0; i < len(s.Units) && s.top >= floor; i++ {
			ref := unitRef{s, i}
			isTooLow := ref.score() < floor || ref.score() == 0
			if isTooLow || ref.block().Role == outline.Rule {
				continue
			}
			if !withLabels && isLabel(ref) {
				continue
			}
			if best = append(best, ref); len(best) == cap(best) {
				trim()
			}
		}
	}
	trim()
	return best
}

// isLabel reports whether a unit only names something. A label is a heading, a speaker's name,
// or a short line that has nothing but the question's words, such as a link in a table of contents.
func isLabel(ref unitRef) bool {
	const maxBytes = 60
	switch block, text := ref.block(), ref.text(); {
	case block.Role == outline.Heading || block.Role == outline.Speaker:
		return true
	case block.Role == outline.Paragraph || block.Role == outline.Item && block.Standing == outline.Aside:
		return len(text) <= maxBytes && !outline.EndsInColon(text) && !split.Terminated(text) && word.Count(text) <= ref.source.Units[ref.unit].TermCount()
	}
	return false
}

// raiseFollowers raises the scores of the units after a leader, up to the next heading or the start of an aside, such as a signature.
// A table row or a line of a menu has no followers, since it says nothing about the next row or line.
func raiseFollowers(leader unitRef) {
	const maxFollowers = 30
	score, units := leader.score(), leader.source.Units
	role := leader.block().Role
	isMenuLine := role != outline.Heading && leader.block().Standing == outline.Aside && isLabel(leader)
	if role == outline.TableRows || role == outline.TableHeader || isMenuLine {
		return
	}
	for i := leader.unit + 1; i < min(len(units), leader.unit+maxFollowers); i++ {
		follower := leader.at(i)
		switch block := follower.block(); {
		case block.Role == outline.Heading || block.Standing == outline.Aside && leader.block().Standing != outline.Aside:
			return
		case block.Role == outline.Speaker || block.Role == outline.Rule:
			continue
		case block.Role != outline.Paragraph && block.LeadIn == leader.id():
			score *= itemShare
		default:
			score *= followerShare
		}
		units[i].Score = max(units[i].Score, score)
	}
}

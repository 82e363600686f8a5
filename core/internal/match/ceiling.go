package match

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// maxSketches bounds the memory of a document that has been let go. Any more are merged, which only raises the ceiling.
const maxSketches = 12

// A Sketch is enough of a document to tell, once the weights are known, whether it could have a good unit.
// It is empty if the document has none of the query's terms.
type Sketch []unitSketch

// A unitSketch says where the terms are for one unit, or for several at once.
type unitSketch struct {
	own, repeated, paired, above, beside termSet
	isAbstract                           bool
}

func (a unitSketch) merged(b unitSketch) unitSketch {
	return unitSketch{a.own | b.own, a.repeated | b.repeated, a.paired | b.paired, a.above | b.above, a.beside | b.beside, a.isAbstract || b.isAbstract}
}

// Sketch returns a sketch of each unit that no other unit outdoes in every way.
func (d *Document) Sketch() (sketch Sketch) {
	for i := range d.Units {
		unit, c := &d.Units[i], d.contextOf(d.Units[i].Block)
		s := unitSketch{own: unit.terms, repeated: unit.repeated, paired: unit.paired, above: c.all(), isAbstract: d.Blocks[unit.Block].Standing == outline.Abstract}
		if s.own|s.above == 0 {
			continue
		}
		previous, next := d.neighbours(i)
		s.beside = d.Units[previous].terms | d.Units[next].terms | s.own
		if slices.ContainsFunc(sketch, func(other unitSketch) bool { return other.merged(s) == other }) {
			continue
		}
		if sketch = slices.DeleteFunc(sketch, func(other unitSketch) bool { return other.merged(s) == s }); len(sketch) < maxSketches {
			sketch = append(sketch, s)
		} else {
			sketch[i%maxSketches] = sketch[i%maxSketches].merged(s)
		}
	}
	return sketch
}

// Ceiling returns a score that no unit of the sketched document is above. It follows [Document.Score], and takes the best case for all that a sketch leaves out.
func (w *Weights) Ceiling(p *Profile, sketch Sketch) (ceiling float32) {
	w = new(w.within(p, borrowedUnits))
	const roundingMargin = 1.001
	var held termSet
	for _, s := range sketch {
		held |= s.own
		if (s.own|s.above)&w.keywords == 0 {
			continue
		}
		var f frequencies
		f.add(s.own, maxOccurrence)
		f.add(s.repeated, repetition*maxOccurrence)
		f.add(s.above, inTitle+inHeader+inHeading+inOuterHeading+inLeadIn)
		f.add(s.beside, inPrevious+inNext)
		score := f.weighed(w) + w.ofPairs(s.paired)
		if s.isAbstract {
			score *= abstractFactor
		}
		ceiling = max(ceiling, score)
	}
	factor := float32(1 + openingBonus)
	if w.counts.quantity != 0 {
		factor += quantityBonus
	}
	return ceiling * factor * (1 + float32(sectionBonus*w.of(held))) * roundingMargin / w.most()
}

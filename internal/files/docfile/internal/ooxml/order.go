package ooxml

import (
	"cmp"
	"slices"
)

// A frame is a shape of a slide, or a group of shapes, with its HTML.
type frame struct {
	html       string
	start, end [2]int // its edges, across and then down
	isPlaced   bool   // A placeholder may leave its place to the slide's layout.
}

// maxSortedFrames bounds the work on one slide. One with more shapes is a map or a drawing.
const maxSortedFrames = 500

// sortForReading puts frames in the order in which a person reads them. It parts them at the widest gap that runs
// right across them or down them, and then sorts each side. So columns are read one at a time, and so are rows.
func sortForReading(frames []frame) {
	if len(frames) < 2 || len(frames) > maxSortedFrames {
		return
	}
	sortAlong := func(axis int) {
		slices.SortStableFunc(frames, func(a, b frame) int {
			return cmp.Or(cmp.Compare(a.start[axis], b.start[axis]), cmp.Compare(a.start[1-axis], b.start[1-axis]))
		})
	}
	const across, down = 0, 1
	bestAxis, cut, widest := down, 0, -1
	for _, axis := range []int{down, across} {
		sortAlong(axis)
		reach := frames[0].end[axis]
		for i := 1; i < len(frames); i++ {
			if gap := frames[i].start[axis] - reach; gap > widest {
				bestAxis, cut, widest = axis, i, gap
			}
			reach = max(reach, frames[i].end[axis])
		}
	}
	if sortAlong(bestAxis); cut > 0 {
		sortForReading(frames[:cut])
		sortForReading(frames[cut:])
	}
}

// readPlace reads a frame's offset and size.
func (f *frame) readPlace(p *part) {
	const farthest = 1 << 40
	for child := range p.children() {
		switch child.name {
		case "off":
			f.start, f.isPlaced = [2]int{child.number("x", farthest), child.number("y", farthest)}, true
		case "ext":
			f.end = [2]int{f.start[0] + child.number("cx", farthest), f.start[1] + child.number("cy", farthest)}
		}
	}
}

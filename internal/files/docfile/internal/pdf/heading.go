package pdf

import (
	"math"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/heading"
)

// markHeadings gives levels to the title, and to the passages that are set in larger type than the body.
func markHeadings(pages []writtenPage) {
	body := bodySize(pages)
	for _, p := range pages {
		if p.isWide && body > minSlideType {
			markSlideTitle(p.passages)
			continue
		}
		for i := range p.passages {
			goesOn := i+1 < len(p.passages) && startsLower(p.passages[i+1].text)
			if part := &p.passages[i]; heading.Fits(part.text) && !startsLower(part.text) && !goesOn {
				part.headLevel = heading.Level(part.size, body)
			}
		}
	}
	markTitle(pages, body)
}

// minSlideType is the height, in points, above which the text of a wide page is that of a slide.
const minSlideType = 9

// bodySize returns the size of type that most of the text is in.
func bodySize(pages []writtenPage) (body float64) {
	bytes := map[float64]int{}
	for _, p := range pages {
		for _, part := range p.passages {
			size := math.Round(part.size*2) / 2
			if bytes[size] += len(part.text); size > 0 && (body == 0 || bytes[size] > bytes[body]) {
				body = size
			}
		}
	}
	return body
}

// markSlideTitle marks a slide's largest text, since every slide sizes its text to fit.
func markSlideTitle(passages []passage) {
	if i := largest(passages, heading.Fits); i >= 0 && len(passages) > 1 && i < maxEdgeLines {
		passages[i].headLevel = 2
	}
}

// largest returns the index of the first passage in the largest type among those that pass a test, or -1.
func largest(passages []passage, passes func(text string) bool) int {
	best := -1
	for i, part := range passages {
		isLarger := best < 0 || part.size > passages[best].size*1.03
		if part.size > 0 && passes(part.text) && isLarger {
			best = i
		}
	}
	return best
}

// markTitle marks the largest text of the first page that has any, and moves that text to the top of its page.
func markTitle(pages []writtenPage, body float64) {
	first := slices.IndexFunc(pages, func(p writtenPage) bool { return len(p.passages) > 0 })
	if first < 0 {
		return
	}
	passages := pages[first].passages
	i := largest(passages, func(text string) bool { return heading.FitsTitle(text) && !isOnMostPages(pages[first+1:], text) })
	if i < 0 || heading.Level(passages[i].size, body) == 0 {
		return
	}
	title := passages[i]
	title.headLevel = 1
	// A heading that is one of many in its size is the first section's, unless it opens the page.
	if i > maxEdgeLines && countOfSize(pages, title.size) > maxEdgeLines {
		return
	}
	copy(passages[1:], passages[:i])
	passages[0] = title
}

// isOnMostPages reports whether a word or two, such as a firm's name, are on most of the later pages. A longer running head is often the title itself.
func isOnMostPages(later []writtenPage, text string) bool {
	count := 0
	for _, p := range later {
		if slices.ContainsFunc(p.passages, func(part passage) bool { return part.text == text && part.headLevel > 0 }) {
			count++
		}
	}
	return count > 0 && 2*count >= len(later) && len(strings.Fields(text)) <= maxNameWords
}

const maxNameWords = 3

func countOfSize(pages []writtenPage, size float64) (count int) {
	for _, p := range pages {
		for _, part := range p.passages {
			if math.Abs(part.size-size) < size/50 {
				count++
			}
		}
	}
	return count
}

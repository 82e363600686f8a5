package ask

import (
	"strconv"

	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// answer makes the result from the kept documents, whose units have been scored.
func (s *Search) answer(weights *match.Weights) Result {
	limit := s.opts.limit()
	best := bestUnits(s.kept, limit)
	chosen := choose(best, limit, s.query, weights)
	result := Result{Missing: s.query.Missing(weights), Warning: s.warning}
	warn := func(warning string) { result.Warning = read.JoinWarnings(result.Warning, warning) }
	if len(best) == 0 {
		return result
	}
	var gaps match.Gaps
	result.Passages, gaps = chosen.passages(best[0], s.opts.Marks)
	s.evidence = s.weighUp(best, gaps)
	result.Found = s.evidence.isConvincing(&foundWeights)
	if s.opts.MaxPassages > 0 {
		result.Passages = result.Passages[:min(len(result.Passages), s.opts.MaxPassages)]
	}
	warn(best[0].source.Warning)
	if len(best) == maxUnits && !chosen.isFull && len(result.Passages) != s.opts.MaxPassages {
		warn("the passages were cut short, since an answer is made from at most 1,000 matches")
	}
	if cited := citable(result.Passages); cited < len(result.Passages) {
		result.Passages = result.Passages[:cited]
		warn("the passages were cut short, since their names and headings came to over 256 KiB")
	}
	if rows := chosen.rowsLeftOut(); rows > 0 {
		warn("rows that match and were left out: " + strconv.Itoa(rows))
	}
	if chosen.isCut {
		warn("the best match does not fit, so it was cut")
	}
	for _, passage := range result.Passages {
		result.WordCount += word.Count(passage.Text)
	}
	return result
}

// citable returns how many of the first passages an answer has room to cite. A budget counts only the passages' texts,
// and without this bound a small request could have its names and headings repeated a thousand times.
func citable(passages []Passage) int {
	room := 256 << 10
	for i, p := range passages {
		room -= len(p.Document) + len(p.Time)
		for _, texts := range [][]string{p.Headings, p.Lacks} {
			for _, text := range texts {
				room -= len(text)
			}
		}
		if room < 0 && i > 0 {
			return i
		}
	}
	return len(passages)
}

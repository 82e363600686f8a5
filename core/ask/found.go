package ask

import "github.com/unikernel-fabric/summarizer/core/internal/match"

// A sign is one figure that speaks for an answer or against it. `make weights` reads the names from this file.
type sign uint8

const (
	always    sign = iota // is 1
	bestScore             // the score of the best unit
	lead                  // by what share of that score it leads the sixth
	runnerUp              // the second document's relevance, as a share of the first's
	noNumber              // is 1 if the question asks for a quantity, and the best unit has no digit

	// These are the shares of the question's words that are not in a place.
	notInPassage
	notInDocument
	inNoDocument

	numSigns
)

// signs has a value, or a weight, for each sign.
type signs [numSigns]float32

// evidence is what decides whether an answer is found.
type evidence struct {
	signs
	isPossible bool // There is a passage, and it lacks nothing vital.
}

func (s *Search) weighUp(best []unitRef, gaps match.Gaps) evidence {
	const rival = 5
	top := best[0].score()
	e := evidence{isPossible: !gaps.IsVital, signs: signs{
		always: 1, bestScore: top, lead: 1 - minShare, runnerUp: s.runnerUp / s.relevance,
		notInPassage: gaps.Passage, notInDocument: gaps.Document, inNoDocument: gaps.Everywhere,
	}}
	if len(best) > rival {
		e.signs[lead] = 1 - best[rival].score()/top
	}
	if gaps.Quantity {
		e.signs[noNumber] = 1
	}
	return e
}

func (e *evidence) isConvincing(weights *signs) bool {
	var sum float32
	for i, weight := range weights {
		sum += float32(weight * e.signs[i])
	}
	return e.isPossible && sum > 0
}

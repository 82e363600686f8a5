package regress

import "math"

// A Case is some features, and whether the thing to foretell was so.
type Case struct {
	Features []float32
	IsSo     bool
}

// Score returns the sum of each feature times its weight.
func (c Case) Score(weights []float64) (score float64) {
	for i, value := range c.Features {
		score += weights[i] * float64(value)
	}
	return score
}

// LogisticLoss returns the loss that is least when each case's score is the logarithm of the odds that it is so.
func LogisticLoss(cases []Case) Loss {
	return func(weights, gradient []float64) (loss float64) {
		for _, c := range cases {
			sign := -1.0
			if c.IsSo {
				sign = 1
			}
			against := math.Exp(-sign * c.Score(weights))
			loss += math.Log1p(against)
			for i, value := range c.Features {
				gradient[i] -= sign * float64(value) * against / (1 + against)
			}
		}
		return loss
	}
}

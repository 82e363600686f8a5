package regress

import (
	"math"
	"slices"
)

// A Choice is a set of alternatives, such as the sentences of one document, of which as many are chosen as a budget allows.
//
// Taking the best scores gives no slope to follow. So each alternative is given a chance of being taken, which rises smoothly
// as its score passes a threshold. The threshold is where the chances, times the costs, add up to the budget.
type Choice struct {
	Rows   [][]float32 // the features of each alternative
	Kinds  []float32   // Each feature has a weight for each kind, and these mix them.
	Costs  []float64
	Budget float64
	Goals  []Goal
}

// A Goal is met by choosing any one of its rows. With a weight below zero, it is something to avoid.
type Goal struct {
	Weight float64
	Rows   []int
}

// ChoiceLoss returns the loss that is least when the most weight of goals can be expected to be met. The weights are by feature, and then by kind.
func ChoiceLoss(choices []*Choice) Loss {
	return func(weights, gradient []float64) (loss float64) {
		for _, c := range choices {
			loss += c.loss(weights, gradient)
		}
		return loss
	}
}

// patience shapes the reward for a goal. With a small value, a goal that is out of reach
// still pulls hard. With a large one, only the goals that are nearly met count.
const patience = 0.3

func (c *Choice) loss(weights, gradient []float64) (loss float64) {
	chances := c.chances(c.scores(weights))
	pulls := make([]float64, len(c.Rows)) // the slope of the loss along each row's score, if the threshold stood still
	for _, goal := range c.Goals {
		missed := 1.0
		for _, i := range goal.Rows {
			missed *= 1 - chances[i]
		}
		slope := goal.Weight
		if goal.Weight > 0 {
			scale := goal.Weight / math.Log(1+1/patience)
			loss += scale * math.Log((1+patience)/(1-missed+patience))
			slope = scale / (1 - missed + patience)
		} else {
			loss += goal.Weight * missed
		}
		for _, i := range goal.Rows {
			pulls[i] -= slope * missed * chances[i]
		}
	}
	// A row that gains takes budget from the others, through the threshold.
	allPulls, allGive := 0.0, math.SmallestNonzeroFloat32
	give := make([]float64, len(c.Rows))
	for i, chance := range chances {
		give[i] = c.Costs[i] * chance * (1 - chance)
		allPulls, allGive = allPulls+pulls[i], allGive+give[i]
	}
	slopes := make([]float32, len(weights)/len(c.Kinds))
	for i, row := range c.Rows {
		pull := float32(pulls[i] - allPulls*give[i]/allGive)
		for f, value := range row[:len(slopes)] {
			slopes[f] += pull * value
		}
	}
	for f, slope := range slopes {
		for k, share := range c.Kinds {
			gradient[f*len(c.Kinds)+k] += float64(slope * share)
		}
	}
	return loss
}

func (c *Choice) scores(weights []float64) []float64 {
	mixed := make([]float64, len(weights)/len(c.Kinds))
	for f := range mixed {
		for k, share := range c.Kinds {
			mixed[f] += weights[f*len(c.Kinds)+k] * float64(share)
		}
	}
	scores := make([]float64, len(c.Rows))
	for i, row := range c.Rows {
		score := 0.0
		for f, value := range row[:len(mixed)] {
			score += mixed[f] * float64(value)
		}
		scores[i] = score
	}
	return scores
}

// chances returns each row's chance of being taken. Newton's method finds the threshold, from the side on which it cannot overshoot.
func (c *Choice) chances(scores []float64) []float64 {
	const maxSteps, closeEnough, widest = 100, 1e-9, 60
	top, odds, allCosts := slices.Max(scores), make([]float64, len(scores)), 0.0
	for i, score := range scores {
		odds[i], allCosts = math.Exp(max(score-top, -widest)), allCosts+c.Costs[i]
	}
	budget := min(c.Budget, 0.9*allCosts) // There is no threshold if everything fits.
	chances, scale := make([]float64, len(scores)), 0.0
	for range maxSteps {
		spent, slope := 0.0, 0.0
		for i, o := range odds {
			against := 1 / (1 + scale*o)
			chances[i] = 1 - against
			spent, slope = spent+c.Costs[i]*chances[i], slope+c.Costs[i]*o*against*against
		}
		if budget-spent < closeEnough*budget {
			break
		}
		scale += (budget - spent) / slope
	}
	return chances
}

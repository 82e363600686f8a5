package regress

import (
	"math"
	"math/rand/v2"
	"testing"
)

// choices returns documents in which the first feature shows what is wanted, and the second is chance.
func choices() (all []*Choice) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		c := &Choice{Kinds: []float32{1}, Budget: 20}
		for i := range 10 {
			row := []float32{random.Float32(), random.Float32()}
			c.Rows, c.Costs = append(c.Rows, row), append(c.Costs, 5+float64(i))
			if row[0] > 0.8 {
				c.Goals = append(c.Goals, Goal{1, []int{i, (i + 1) % 10}})
			} else if row[0] < 0.1 {
				c.Goals = append(c.Goals, Goal{-0.5, []int{i}})
			}
		}
		all = append(all, c)
	}
	return all
}

func wantTrueGradient(t *testing.T, loss Loss, weights []float64) {
	t.Helper()
	const step = 1e-4
	gradient := make([]float64, len(weights))
	at := loss(weights, gradient)
	for i := range weights {
		weights[i] += step
		slope := (loss(weights, make([]float64, len(weights))) - at) / step
		if weights[i] -= step; math.Abs(slope-gradient[i]) > 0.01 {
			t.Errorf("the slope along weight %d is %v, and the gradient says %v", i, slope, gradient[i])
		}
	}
}

func TestChoiceLoss(t *testing.T) {
	loss := ChoiceLoss(choices())
	wantTrueGradient(t, loss, []float64{0.7, -0.3})
	if w := Minimize(loss, []float64{0.1, 0.1}); w[0] < 3 || math.Abs(w[1]) > w[0]/3 {
		t.Errorf("got the weights %v, want the first to be large", w)
	}
}

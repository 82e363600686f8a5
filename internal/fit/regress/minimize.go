// Package regress fits the weights of linear models. It is deterministic: the same examples give the same weights.
package regress

import (
	"math"
	"slices"
)

// A Loss returns how badly some weights do, and adds its slope along each weight to gradient.
type Loss func(weights, gradient []float64) float64

// Minimize returns the weights with the least loss, by L-BFGS. Each weight is pulled towards zero by its own penalty.
func Minimize(loss Loss, penalties []float64) []float64 {
	const maxSteps, minGain = 200, 1e-6
	evaluate := func(weights []float64) point {
		p := point{weights: weights, gradient: make([]float64, len(weights))}
		p.loss = loss(weights, p.gradient)
		for i, w := range weights {
			p.loss += penalties[i] * w * w / 2
			p.gradient[i] += penalties[i] * w
		}
		return p
	}
	var history []step
	at := evaluate(make([]float64, len(penalties)))
	for range maxSteps {
		next, found := searchLine(at, direction(at.gradient, history), evaluate)
		if !found || at.loss-next.loss < minGain*math.Abs(at.loss) {
			break
		}
		if s := (step{plus(next.weights, -1, at.weights), plus(next.gradient, -1, at.gradient)}); dot(s.moved, s.turned) > 0 {
			history = append(history[max(len(history)-memory+1, 0):], s)
		}
		at = next
	}
	return at.weights
}

// memory is how many of the latest steps the curvature is estimated from.
const memory = 20

type point struct {
	weights, gradient []float64
	loss              float64
}

// A step is how far the weights moved, and how the gradient changed with that.
type step struct{ moved, turned []float64 }

// direction returns the gradient, corrected for the curvature that the latest steps have shown.
func direction(gradient []float64, history []step) []float64 {
	d, shares := slices.Clone(gradient), make([]float64, len(history))
	for i, s := range slices.Backward(history) {
		shares[i] = dot(s.moved, d) / dot(s.moved, s.turned)
		d = plus(d, -shares[i], s.turned)
	}
	scale := 1 / (1 + dot(gradient, gradient))
	if len(history) > 0 {
		last := history[len(history)-1]
		scale = dot(last.moved, last.turned) / dot(last.turned, last.turned)
	}
	d = plus(make([]float64, len(d)), scale, d)
	for i, s := range history {
		d = plus(d, shares[i]-dot(s.turned, d)/dot(s.moved, s.turned), s.moved)
	}
	return d
}

// searchLine halves a step against the direction until the loss falls enough.
func searchLine(at point, direction []float64, evaluate func([]float64) point) (next point, found bool) {
	const enough, shortest = 1e-4, 1e-9
	for length := 1.0; length > shortest; length /= 2 {
		if next = evaluate(plus(at.weights, -length, direction)); next.loss < at.loss-enough*length*dot(at.gradient, direction) {
			return next, true
		}
	}
	return at, false
}

// plus returns a + factor × b.
func plus(a []float64, factor float64, b []float64) []float64 {
	sum := make([]float64, len(a))
	for i := range a {
		sum[i] = a[i] + factor*b[i]
	}
	return sum
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

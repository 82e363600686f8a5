package flat

import "math"

// Log2 approximates the base-2 logarithm, to within 0.09 for x of 1 or more.
// Unlike math.Log2, it gives the same bits on every machine.
func Log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return float64(exponent-2) + float64(2*fraction)
}

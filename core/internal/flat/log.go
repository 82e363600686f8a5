package flat

import "math"

// A float32's bits, read as an integer, grow by fractionScale each time it doubles, and are oneBits for 1.
const (
	fractionScale = 1 << 23
	oneBits       = 127 * fractionScale
)

// Log2 approximates the base-2 logarithm, to within 0.09 for x of 1 or more.
// Unlike math.Log2, it gives the same bits on every machine.
func Log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return float64(exponent-2) + float64(2*fraction)
}

// Log32 is [Log2] for a float32 that is over 0.
func Log32(x float32) float32 {
	return float32(float32(int32(math.Float32bits(x))-oneBits) / fractionScale)
}

// Exp32 is the inverse of [Log32]. It holds its result between 2⁻⁶⁰ and 2⁶⁰, so that products stay ordinary numbers.
func Exp32(x float32) float32 {
	const limit = 60
	return math.Float32frombits(uint32(int32(min(max(x, -limit), limit)*fractionScale) + oneBits))
}

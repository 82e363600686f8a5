//go:build fit

package ask

// Signs returns the figures by which the search's result was found or not, and whether they could make it found.
// It is only for the program that fits their weights, and is no part of the package's API.
func (s *Search) Signs() (values []float32, isPossible bool) {
	return s.evidence.signs[:], s.evidence.isPossible
}

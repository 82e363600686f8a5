// Package stats summarises repeated measurements. Median and P95 panic on an empty slice.
package stats

import (
	"slices"
	"time"
)

// Median returns the middle value, or the mean of the middle two.
func Median[T ~int64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// P95 returns the least value that 95% of the values do not exceed.
func P95[T ~int64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)*95+99)/100-1]
}

// Milliseconds returns d in milliseconds, rounded to one decimal.
func Milliseconds(d time.Duration) float64 {
	return float64(d.Round(100*time.Microsecond).Microseconds()) / 1000
}

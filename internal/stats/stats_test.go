package stats

import "testing"

func TestMedianAndP95(t *testing.T) {
	var twenty []int64
	for n := range int64(20) {
		twenty = append(twenty, 200-10*n)
	}
	for _, tc := range []struct {
		values      []int64
		median, p95 int64
	}{{[]int64{7}, 7, 7}, {[]int64{9, 1, 5}, 5, 9}, {twenty, 105, 190}} {
		if median, p95 := Median(tc.values), P95(tc.values); median != tc.median || p95 != tc.p95 {
			t.Errorf("%v: got %d and %d, want %d and %d", tc.values, median, p95, tc.median, tc.p95)
		}
	}
}

package flat_test

import (
	"slices"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
)

func TestSet(t *testing.T) {
	var s flat.Set
	s.Reset(200)
	for _, i := range []int{200, 0, 63, 64, 5} {
		s.Add(i)
	}
	s.Remove(5)
	if got, want := slices.Collect(s.From(1)), []int{63, 64, 200}; !slices.Equal(got, want) || s.Len() != 4 || !s.Has(0) || s.Has(5) {
		t.Errorf("From(1) = %v of %d, want %v of 4", got, s.Len(), want)
	}
	if s.Reset(100); s.Len() != 0 {
		t.Errorf("Reset left %d offsets", s.Len())
	}
}

package restore

import (
	"errors"
	"slices"
	"testing"
	"time"
)

// recorded returns a guard whose machine only notes the times that its clock is set to.
func recorded(isForSnapshot bool, reseedErr *error) (*Guard, *[]int64) {
	var times []int64
	return &Guard{Machine: Machine{
		IsForSnapshot: func() bool { return isForSnapshot },
		Reseed:        func() error { return *reseedErr },
		SetClock:      func(now time.Time) error { times = append(times, now.Unix()); return nil },
	}}, &times
}

func TestAnOrdinaryGuestIsNeitherParkedNorWoken(t *testing.T) {
	g, times := recorded(false, new(error))
	for _, err := range []error{g.Park(), g.Wake("a", time.Unix(1, 0)), g.Wake("", time.Unix(1, 0))} {
		if err != ErrNotAllowed || g.IsParked() || len(*times) > 0 {
			t.Errorf("got %v, and the clock was set to %v", err, *times)
		}
	}
}

func TestOnlyTheFirstWakerSetsTheClock(t *testing.T) {
	var reseedErr error
	g, times := recorded(true, &reseedErr)
	want := func(got, want error, isParked bool) {
		t.Helper()
		if got != want || g.IsParked() != isParked {
			t.Errorf("got %v and parked %t, want %v and %t", got, g.IsParked(), want, isParked)
		}
	}
	want(g.Wake("host", time.Unix(1, 0)), ErrNotAllowed, false)
	want(g.Park(), nil, true)
	reseedErr = errors.New("no entropy")
	want(g.Wake("host", time.Unix(2, 0)), reseedErr, true)
	reseedErr = nil
	want(g.Wake("host", time.Unix(4, 0)), nil, false)
	want(g.Wake("host", time.Unix(3, 0)), nil, false)
	want(g.Wake("host", time.Unix(5, 0)), nil, false)
	want(g.Wake("client", time.Unix(9, 0)), ErrNotAllowed, false)
	want(g.Park(), ErrNotAllowed, false)
	if !slices.Equal(*times, []int64{2, 4, 5}) {
		t.Errorf("the clock was set to %v", *times)
	}
}

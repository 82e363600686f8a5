package corpus

import (
	"encoding/json"
	"math"
	"testing"
)

func TestCoverage(t *testing.T) {
	var l Labelled
	err := json.Unmarshal([]byte(`{"repo": "port/docs", "points": [{"weight": 2, "any": ["the Quay closes", "shut"]}, {"weight": 1, "any": ["$40"]}]}`), &l)
	if got := l.Coverage(Bare("The quay\ncloses.")); err != nil || got != 2.0/3 || l.Owner() != "port" {
		t.Errorf("got %v for the owner %q (error %v)", got, l.Owner(), err)
	}
}

func TestRouge(t *testing.T) {
	// Three words of four are shared, one pair of three, and two words in order.
	got := WordsOf("The quay closes soon.").Rouge([]Words{WordsOf("Soon the quay opens")})
	if want := (3.0/4 + 1.0/3 + 2.0/4) / 3; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

package pdf

import (
	"fmt"
	"strings"
	"testing"
)

// FuzzLayout puts words anywhere on a page, four bytes for each. However they are taken for rows and columns, each must come out once.
func FuzzLayout(f *testing.F) {
	f.Add([]byte("\x00\x00\x09\x02\x40\x00\x09\x02\x00\x03\x09\x06\x40\x03\x09\x06\x00\x06\x09\x01\x0a\x06\x09\x00"))
	f.Fuzz(func(t *testing.T, places []byte) {
		boxes, words := "<page><block>", len(places)/4
		for i := range words {
			x, y, width, flags := 2*int(places[4*i]), 4*int(places[4*i+1]), int(places[4*i+2]), places[4*i+3]
			boxes += [...]string{"", "<line>", "<block><line>", "<line>"}[flags%4]
			text := [...]string{"w%d;", "%d;", "W%d;"}[flags/4%3]
			boxes += fmt.Sprintf(`<word xMin="%d" yMin="%d" xMax="%d" yMax="%d">#`+text+"</word>", x, y, x+width, y+10, i)
		}
		text, err := fromBoxes(strings.NewReader(boxes + "</page>"))
		if got := strings.Count(text, "#"); got != words || err != nil {
			t.Errorf("got %d words (error %v), want %d:\n%s", got, err, words, text)
		}
	})
}

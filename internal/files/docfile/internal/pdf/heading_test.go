package pdf

import (
	"fmt"
	"strings"
	"testing"
)

// printed returns what pdftotext prints for a page that has a block for each line, from the top down. A line is its size and its words.
func printed(lines ...string) string {
	var out strings.Builder
	top := 50.0
	for _, line := range lines {
		var size float64
		fmt.Sscan(line, &size)
		out.WriteString("<block><line>")
		left := 50.0
		for _, w := range strings.Fields(line)[1:] {
			width := size / 2 * float64(len(w))
			fmt.Fprintf(&out, `<word xMin="%f" yMin="%f" xMax="%f" yMax="%f">%s</word>`, left, top, left+width, top+size, w)
			left += width + size/3
		}
		out.WriteString("</line></block>")
		top += 3 * size
	}
	return `<page width="600" height="800">` + out.String() + "</page>"
}

func TestHeadingsComeFromTheSizeOfTheType(t *testing.T) {
	const prose = "10 The quay will close for repairs from March until the end of May."
	got, err := fromBoxes(strings.NewReader(printed("10 Port of Senn", "24 Winter works", "15 Closing", prose, "30 42%", prose) + printed("12 Fees", prose)))
	for _, want := range []string{"\n\vWinter works\n\nPort of Senn\n", "\n\v\vClosing\n", "\n42%\n", "\f\n\v\v\v\vFees\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q (error %v), want it to have %q", got, err, want)
		}
	}
}

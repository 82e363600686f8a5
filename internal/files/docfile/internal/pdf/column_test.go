package pdf

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// paragraphAt returns what pdftotext prints for a paragraph whose first word is its name.
func paragraphAt(name string, left, top, lines int) string {
	text := "<block>"
	for line := range lines {
		text += "<line>"
		for i := range 5 {
			x, y := left+40*i, top+12*line
			text += fmt.Sprintf(`<word xMin="%d" yMin="%d" xMax="%d" yMax="%d">%s</word>`, x, y, x+37, y+10, name)
			name = "word"
		}
		text += "</line>"
	}
	return text + "</block>"
}

func TestAColumnIsReadToItsEnd(t *testing.T) {
	for name, blocks := range map[string]string{
		"the next column comes too soon":     paragraphAt("A", 50, 100, 5) + paragraphAt("C", 300, 100, 12) + paragraphAt("B", 50, 170, 5),
		"a heading starts under two columns": paragraphAt("A", 50, 100, 5) + paragraphAt("B", 300, 100, 5) + paragraphAt("C", 50, 170, 1),
	} {
		text, err := fromBoxes(strings.NewReader(`<page width="600" height="800">` + blocks + "</page>"))
		if got := strings.Join(regexp.MustCompile(`[A-C]`).FindAllString(text, -1), ""); got != "ABC" {
			t.Errorf("%s: the order is %s (error %v), want ABC", name, got, err)
		}
	}
}

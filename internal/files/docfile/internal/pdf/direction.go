package pdf

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// With its boxes, pdftotext gives every line from left to right, as it is drawn. This file puts Arabic and Hebrew
// back in the order in which they are read, by undoing the main rules of Unicode's bidirectional algorithm.

// A glyph is a character with its marks.
type glyph struct {
	text  string
	class bidi.Class // L, R, EN for any digit, or that of a character with no direction
	level int        // An odd level runs leftward, and a higher one stands inside a lower.
}

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	switch class := properties.Class(); class {
	case bidi.AL:
		return bidi.R
	case bidi.AN:
		return bidi.EN
	default:
		return class
	}
}

func isLeftward(r rune) bool { return r >= 0x590 && classOf(r) == bidi.R }

// leftwardLead returns by how many letters a text runs leftward rather than rightward.
func leftwardLead(text string) (lead int) {
	for _, r := range text {
		if isLeftward(r) {
			lead++
		} else if unicode.IsLetter(r) {
			lead--
		}
	}
	return lead
}

// inReadingOrder returns a line as it is read. A line that mixes directions follows its paragraph's, or else that of most of its letters.
func inReadingOrder(drawn string, inLeftwardParagraph bool) string {
	if !strings.ContainsFunc(drawn, isLeftward) {
		return drawn
	}
	var glyphs []glyph
	for _, r := range drawn {
		if class := classOf(r); class == bidi.NSM && glyphs != nil {
			glyphs[len(glyphs)-1].text += string(r)
		} else {
			glyphs = append(glyphs, glyph{text: plainForm(r), class: class})
		}
	}
	joinNumbers(glyphs)
	setLevels(glyphs, inLeftwardParagraph || leftwardLead(drawn) > 0)
	for level := 2; level > 0; level-- {
		for start, end := 0, 0; start < len(glyphs); start = end + 1 {
			for end = start; end < len(glyphs) && glyphs[end].level >= level; {
				end++
			}
			slices.Reverse(glyphs[start:end])
		}
	}
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteString(g.text)
	}
	return withBracketsFacing(text.String())
}

// plainForm gives the letters of a form that Arabic or Hebrew has only for printing, such as a letter's form at the end of a word.
func plainForm(r rune) string {
	if r >= 0xFB1D && r <= 0xFEFC {
		return norm.NFKC.String(string(r))
	}
	return string(r)
}

// joinNumbers makes the signs in a number and beside it part of it, as in 1,200.50 and 15%.
func joinNumbers(glyphs []glyph) {
	isDigit := func(i int) bool { return i >= 0 && i < len(glyphs) && glyphs[i].class == bidi.EN }
	for i, g := range glyphs {
		isSeparator := g.class == bidi.CS || g.class == bidi.ES
		isInside := isSeparator && isDigit(i-1) && isDigit(i+1)
		isBeside := g.class == bidi.ET && (isDigit(i-1) || isDigit(i+1))
		if isInside || isBeside {
			glyphs[i].class = bidi.EN
		}
	}
}

// setLevels gives each glyph its level. What stands between two letters of one direction goes with them, and so does a number after a rightward word.
func setLevels(glyphs []glyph, isLeftwardLine bool) {
	inner, outerLevel := bidi.R, 0
	if isLeftwardLine {
		inner, outerLevel = bidi.L, 1
	}
	runEnd := -1 // where the open run in the inner direction ends so far, or -1
	for i := range glyphs {
		g := &glyphs[i]
		g.level = outerLevel
		isNumberAfterWord := g.class == bidi.EN && isLeftwardLine && runEnd >= 0
		continuesRun := g.class == inner || isNumberAfterWord
		switch {
		case continuesRun:
			for between := runEnd + 1; runEnd >= 0 && between < i; between++ {
				glyphs[between].level = max(glyphs[between].level, outerLevel+1)
			}
			g.level, runEnd = outerLevel+1, i
		case g.class == bidi.EN:
			g.level = 2
		case g.class == bidi.L || g.class == bidi.R:
			runEnd = -1
		}
	}
	// A number outside any leftward run stays where it is.
	for i := range glyphs {
		isOutside := i == 0 || glyphs[i-1].level == 0
		if glyphs[i].level == 2 && !isLeftwardLine && isOutside {
			glyphs[i].level = 0
		}
	}
}

var otherBracket = strings.NewReplacer("(", ")", ")", "(", "[", "]", "]", "[")

// withBracketsFacing turns brackets round if they face outwards. Some PDFs name a bracket by its shape, and others by its meaning.
func withBracketsFacing(text string) string {
	first, last := strings.IndexAny(text, "()[]"), strings.LastIndexAny(text, "()[]")
	if first >= 0 && strings.ContainsAny(text[first:first+1], ")]") && strings.ContainsAny(text[last:last+1], "([") {
		return otherBracket.Replace(text)
	}
	return text
}

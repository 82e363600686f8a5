package ooxml

import (
	"strconv"
	"strings"
	"unicode"
)

// privateBase is where Word puts the 256 characters of a font that has no Unicode.
const privateBase = 0xF000

// symbolFont is the characters of the font Symbol, from the space on.
var symbolFont = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?" +
	"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
	"‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼\ufffd" +
	strings.Repeat("\ufffd", 32) +
	"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵" +
	"ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓" +
	"◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\ufffd⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭\ufffd")

// wingdings is the characters of that font which Word types for arrows, faces, bullets and tick boxes.
var wingdings = map[rune]rune{
	' ': ' ', 0x28: '☎', 0x2A: '✉', 0x4A: '☺', 0x4B: '😐', 0x4C: '☹', 0x6C: '●', 0x6E: '■', 0x6F: '☐', 0x71: '☐', 0x72: '☐', 0x76: '❖', 0x78: '☒',
	0x9F: '•', 0xA7: '▪', 0xA8: '☐', 0xAB: '★', 0xD8: '➢', 0xDF: '←', 0xE0: '→', 0xE1: '↑', 0xE2: '↓', 0xE7: '←', 0xE8: '→', 0xF0: '⇨', 0xF3: '⇔',
	0xFB: '✗', 0xFC: '✓', 0xFD: '☒', 0xFE: '☑',
}

// symbol returns the character that has a hexadecimal code in a font.
func symbol(code, font string) string {
	r, err := strconv.ParseUint(code, 16, 21)
	if err != nil || r < ' ' {
		return string(unicode.ReplacementChar)
	}
	if r>>8 == privateBase>>8 && r-privateBase >= ' ' {
		r -= privateBase
	}
	return inFont(string(rune(r)), font)
}

// inFont returns the characters that text shows in a font: an "m" in Symbol is "μ". A picture that
// is not known is U+FFFD, so that the gap can be seen.
func inFont(text, font string) string {
	if font != "Symbol" && font != "Webdings" && !strings.HasPrefix(font, "Wingdings") {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r>>8 == privateBase>>8 {
			r -= privateBase
		}
		switch {
		case r <= ' ' || r > 0xFF:
			return max(r, ' ')
		case font == "Symbol":
			return symbolFont[r-' ']
		case font == "Wingdings" && wingdings[r] != 0:
			return wingdings[r]
		}
		return unicode.ReplacementChar
	}, text)
}

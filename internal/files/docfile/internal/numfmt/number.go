package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

func (t token) isDigit() bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.isDigit() {
			count++
		}
	}
	return count
}

// cutAt parts tokens at the first that has one of some codes, which starts the second part.
func cutAt(tokens []token, codes ...string) (before, from []token) {
	if i := slices.IndexFunc(tokens, func(t token) bool { return slices.Contains(codes, t.code) }); i >= 0 {
		return tokens[:i], tokens[i:]
	}
	return tokens, nil
}

// showNumber shows a number that is not below zero. General stands for its plain form.
func (s *section) showNumber(n float64, plain string) string {
	if countDigits(s.tokens) == 0 && !s.has("%") {
		return strings.TrimSpace(join(s.tokens, plain))
	}
	mantissa, exponent := cutAt(s.tokens, "e+", "e-")
	whole, fraction := cutAt(mantissa, ".")
	places := countDigits(fraction)
	if exponent != nil {
		before := whole[:max(slices.IndexFunc(whole, token.isDigit), 0)]
		return strings.TrimSpace(join(before, "") + strconv.FormatFloat(n, 'E', places, 64) + join(exponent[1:], ""))
	}
	scale, isGrouped := scaleOf(mantissa, len(whole))
	// Excel rounds a half up, as the number is written and not as it is in binary.
	steps := math.Round(toPrecision(n * scale * math.Pow10(places)))
	if steps >= 1e15 {
		return plain
	}
	digits := strings.TrimLeft(strconv.FormatFloat(steps, 'f', 0, 64), "0")
	digits = strings.Repeat("0", max(places-len(digits), 0)) + digits
	return strings.TrimSpace(showWhole(whole, digits[:len(digits)-places], isGrouped) + showFraction(fraction, digits[len(digits)-places:]))
}

// join returns the text of tokens that show no digits.
func join(tokens []token, plain string) string {
	var text strings.Builder
	for _, t := range tokens {
		if t.code == "general" || t.code == "@" {
			text.WriteString(plain)
		} else if !t.isDigit() {
			text.WriteString(t.text)
		}
	}
	return text.String()
}

// scaleOf reads the commas and percent signs. A comma between the digits of the whole part groups them, and any other divides by a thousand.
func scaleOf(tokens []token, wholeTokens int) (scale float64, isGrouped bool) {
	scale = 1
	for i, t := range tokens {
		switch {
		case t.code == "%":
			scale *= 100
		case t.code != ",":
		case i < wholeTokens && countDigits(tokens[i:wholeTokens]) > 0:
			isGrouped = true
		default:
			scale /= 1000
		}
	}
	return scale, isGrouped
}

// showWhole fills the places from the right. The first place takes all the digits that are left.
func showWhole(tokens []token, digits string, isGrouped bool) (text string) {
	written, first := 0, slices.IndexFunc(tokens, token.isDigit)
	write := func(digit string) {
		if written++; isGrouped && written%3 == 1 && written > 1 {
			digit += ","
		}
		text = digit + text
	}
	if first < 0 {
		return join(tokens, "") + digits
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.isDigit() && digits == "" && t.code == "0":
			write("0")
		case t.isDigit():
			for isFirst := true; digits != "" && (isFirst || i == first); isFirst = false {
				write(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		case t.code != ",":
			text = t.text + text
		}
	}
	return text
}

// showFraction fills the places from the point. Only a 0 shows a zero at the end.
func showFraction(tokens []token, digits string) (text string) {
	for _, t := range tokens {
		switch {
		case t.isDigit():
			if t.code == "0" || strings.Trim(digits, "0") != "" {
				text += digits[:1]
			}
			digits = digits[1:]
		case t.code != ",":
			text += t.text
		}
	}
	return strings.TrimSuffix(text, ".")
}

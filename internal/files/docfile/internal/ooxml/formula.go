package ooxml

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formula returns the mathematics in the open element, written on one line, such as (a+b)/2 or x^2.
func (r *reader) formula() string {
	var text strings.Builder
	afterRun := false
	for child := range r.shown() {
		isRun := child.name == "r"
		switch {
		case isRun && afterRun:
			text.WriteString(r.formulaRun())
		case isRun:
			addTerm(&text, r.formulaRun())
		case child.name == "ins", child.name == "oMath", child.name == "oMathPara":
			addTerm(&text, r.formula())
		default:
			addTerm(&text, r.construct().write(child.name))
		}
		afterRun = isRun
	}
	return strings.TrimSpace(text.String())
}

// addTerm adds a term of a formula, after a space if the term would join a word or a number: 1 and 1/2 are not 11/2.
func addTerm(text *strings.Builder, term string) {
	last, _ := utf8.DecodeLastRuneInString(text.String())
	first, _ := utf8.DecodeRuneInString(term)
	if unicode.In(last, unicode.Letter, unicode.Digit) && unicode.In(first, unicode.Letter, unicode.Digit) {
		text.WriteByte(' ')
	}
	text.WriteString(term)
}

// formulaRun reads a run of a formula, where a tracked insertion may be inside the run.
func (r *reader) formulaRun() string {
	var text strings.Builder
	var look look
	for child := range r.shown() {
		switch child.name {
		case "rPr":
			look = r.styles.lookOf(readLook(r.part), look)
		case "t":
			text.WriteString(r.text())
		case "ins":
			text.WriteString(r.formulaRun())
		}
	}
	if !look.isRead() {
		return ""
	}
	return text.String()
}

// A construct is a fraction, a root, a sum or the like.
type construct struct {
	terms        []string          // the main terms, in order
	above, below string            // a power and an index, limits, or a numerator and a denominator
	name         string            // the name of a function, or the degree of a root
	properties   map[string]string // such as the characters of the brackets
}

func (r *reader) construct() construct {
	c := construct{properties: map[string]string{"begChr": "(", "endChr": ")", "sepChr": "|"}}
	for child := range r.shown() {
		switch child.name {
		case "e":
			c.terms = append(c.terms, r.formula())
		case "mr": // a row of a matrix
			c.terms = append(c.terms, strings.Join(r.construct().terms, ", "))
		case "sup", "num":
			c.above = r.formula()
		case "sub", "den", "lim":
			c.below = r.formula()
		case "fName", "deg":
			c.name = r.formula()
		default:
			for property := range r.children() {
				c.properties[property.name] = property.value()
			}
		}
	}
	return c
}

// write returns the construct on one line. Its kind is the name of its element, such as "f" for a fraction.
func (c construct) write(kind string) string {
	term, scripts := strings.Join(c.terms, "; "), script("_", c.below)+script("^", c.above)
	switch kind {
	case "f":
		if c.properties["type"] == "noBar" {
			return c.above + "; " + c.below
		}
		return grouped(c.above) + "/" + grouped(c.below)
	case "d":
		return c.properties["begChr"] + strings.Join(c.terms, c.properties["sepChr"]) + c.properties["endChr"]
	case "rad":
		return "√" + script("_", c.name) + "(" + term + ")"
	case "nary":
		return cmp.Or(c.properties["chr"], "∫") + scripts + " " + term
	case "func":
		return c.name + " " + term
	case "acc":
		return term + cmp.Or(c.properties["chr"], "\u0302")
	case "bar":
		return grouped(term) + "\u0305"
	case "limUpp":
		return term + script("^", c.below)
	case "sPre":
		return "(" + scripts + ")" + term
	}
	return term + scripts
}

// script returns an exponent or an index after its mark, or "" if there is none.
func script(mark, term string) string {
	if term == "" {
		return ""
	}
	return mark + grouped(term)
}

// grouped returns a term in brackets, unless the term is one number, one character or one word.
func grouped(term string) string {
	if strings.Trim(term, "0123456789.") == "" || utf8.RuneCountInString(term) == 1 || strings.TrimFunc(term, unicode.IsLetter) == "" {
		return term
	}
	return "(" + term + ")"
}

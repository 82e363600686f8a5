package docx

import (
	"cmp"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
)

// formula returns the mathematics in the element that is open, written on one line, such as (a+b)/2 or x².
func (r *reader) formula() string {
	var text doc.Line
	afterRun := false
	for child := range r.shown() {
		isRun := child.name == "r"
		switch {
		case isRun && afterRun:
			text.Add(r.formulaRun(), doc.OnLine)
		case isRun:
			text.AddApart(r.formulaRun())
		case child.name == "ins":
			text.AddApart(r.formula())
		default:
			text.AddApart(r.construct().write(child.name))
		}
		afterRun = isRun
	}
	return text.String()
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

func (c construct) write(kind string) string {
	term, scripts := strings.Join(c.terms, "; "), doc.Power(c.above)
	if c.below != "" {
		scripts = "_" + doc.Grouped(c.below) + scripts
	}
	switch kind {
	case "f":
		if c.properties["type"] == "noBar" {
			return c.above + "; " + c.below
		}
		return doc.Grouped(c.above) + "/" + doc.Grouped(c.below)
	case "d":
		return c.properties["begChr"] + strings.Join(c.terms, c.properties["sepChr"]) + c.properties["endChr"]
	case "rad":
		return doc.Power(c.name) + "√" + doc.Grouped(term)
	case "nary":
		return cmp.Or(c.properties["chr"], "∫") + scripts + " " + term
	case "func":
		return c.name + " " + term
	case "acc":
		return term + cmp.Or(c.properties["chr"], "\u0302")
	case "bar":
		return doc.Grouped(term) + "\u0305"
	case "limUpp":
		return term + doc.Power(c.below)
	case "sPre":
		return scripts + term
	}
	return term + scripts
}

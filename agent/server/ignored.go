package server

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// maxNotes keeps a warning short, however many unknown fields a request has.
const maxNotes = 3

// ignoredFields gathers the parts of a request that no field took.
type ignoredFields struct {
	notes []string
	count int
}

// addField notes a member that is none of the known fields.
func (g *ignoredFields) addField(name string, known []Field) {
	g.count++
	if g.count > maxNotes {
		return
	}
	note := "the unknown field " + quoteName(name) + " was ignored"
	for _, f := range known {
		if f.name != name && strictjson.MayEcho(name) && strings.EqualFold(lettersOf(f.name), lettersOf(name)) {
			note += fmt.Sprintf(" (did you mean %q?)", f.name)
		}
	}
	g.notes = append(g.notes, note)
}

// addParameter notes a parameter of the URL that came with a JSON body.
func (g *ignoredFields) addParameter(name string) {
	g.count++
	if g.count <= maxNotes {
		g.notes = append(g.notes, "the URL's parameter "+quoteName(name)+" was ignored, since options go in the JSON body")
	}
}

func (g *ignoredFields) String() string {
	warning := strings.Join(g.notes, "; ")
	if g.count > maxNotes {
		warning += fmt.Sprintf("; %d more were ignored", g.count-maxNotes)
	}
	return warning
}

func quoteName(name string) string {
	if !strictjson.MayEcho(name) {
		return "(name withheld)"
	}
	return strconv.Quote(name)
}

// lettersOf drops the marks by which max_words, max-words and maxWords differ.
func lettersOf(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")
}

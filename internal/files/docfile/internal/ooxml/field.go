package ooxml

import "slices"

// A field is text that Word works out, such as a date or a merged value. Its instruction comes first, and then its result.
// An instruction may hold other fields, whose results are not shown.

// inInstruction reports whether some open field has not yet come to its result.
func (r *reader) inInstruction() bool { return slices.Contains(r.fields, true) }

// fieldMark reads the mark that begins a field, ends its instruction or ends it.
func (r *reader) fieldMark(mark element, p *paragraph, isShown bool) {
	open := r.fields
	switch kind := mark.attr("fldCharType"); {
	case kind == "begin" && len(open) < maxDepth:
		if answer := r.formAnswer(); isShown && !r.inInstruction() {
			p.add(answer, "")
		}
		r.fields = append(open, true)
	case kind == "separate" && len(open) > 0:
		open[len(open)-1] = false
	case kind == "end" && len(open) > 0:
		r.fields = open[:len(open)-1]
	}
}

// formAnswer returns the tick or the choice of a form's field, which has no result to read, or "".
func (r *reader) formAnswer() (answer string) {
	for range r.children() {
		for control := range r.children() {
			if control.name == "checkBox" || control.name == "ddList" {
				answer = r.controlAnswer(control)
			}
		}
	}
	return answer
}

func (r *reader) controlAnswer(control element) string {
	var given, usual element
	var entries []string
	for property := range r.children() {
		switch property.name {
		case "checked", "result":
			given = property
		case "default":
			usual = property
		case "listEntry":
			entries = append(entries, property.value())
		}
	}
	if given.name == "" {
		given = usual
	}
	switch {
	case control.name == "ddList":
		return append(entries, "")[given.number("val", len(entries))]
	case given.name != "" && given.setting() == on:
		return "☒"
	}
	return "☐"
}

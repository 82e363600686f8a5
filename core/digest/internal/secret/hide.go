package secret

import (
	"iter"
	"strings"
)

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

// ellipsis stands in the place of the end of a hash.
const ellipsis = "…"

// A span is a part of a text, in bytes.
type span struct{ start, end int }

// An edit replaces a part of a text.
type edit struct {
	span
	with string
}

// Hide replaces each value under a secret's name, and each word that looks like a secret, by [Hidden], and counts them.
// It shortens each hash, which may be a commit or a key. Hiding a harmless word costs little, and the reader sees that it was done.
func Hide(text string) (string, int) {
	return apply(text, merge(namedValues(text), merge(typedWords(text), randomWords(text))))
}

// merge yields the edits of a and b in the order of their starts. Every rule reads the
// text as it was given, since one rule may hide the very word that another goes by.
func merge(a, b iter.Seq[edit]) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		nextA, stop := iter.Pull(a)
		defer stop()
		waiting, isWaiting := nextA()
		for e := range b {
			for ; isWaiting && waiting.start <= e.start; waiting, isWaiting = nextA() {
				if !yield(waiting) {
					return
				}
			}
			if !yield(e) {
				return
			}
		}
		for isWaiting && yield(waiting) {
			waiting, isWaiting = nextA()
		}
	}
}

// apply makes the edits, of which those that overlap become one, and counts those that hide something.
func apply(text string, edits iter.Seq[edit]) (string, int) {
	// The result is measured first, so that a large text is copied once or not at all.
	size, count, isChanged := len(text), 0, false
	for e := range joined(edits) {
		size, isChanged = size+len(e.with)-(e.end-e.start), true
		if e.with == Hidden {
			count++
		}
	}
	if !isChanged {
		return text, 0
	}
	var out strings.Builder
	out.Grow(size)
	copied := 0
	for e := range joined(edits) {
		out.WriteString(text[copied:e.start])
		out.WriteString(e.with)
		copied = e.end
	}
	out.WriteString(text[copied:])
	return out.String(), count
}

// joined yields one edit for each run of edits that overlap.
func joined(edits iter.Seq[edit]) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		var run edit
		for e := range edits {
			if e.start < run.end {
				run.end, run.with = max(run.end, e.end), Hidden
				continue
			}
			if run.with != "" && !yield(run) {
				return
			}
			run = e
		}
		if run.with != "" {
			yield(run)
		}
	}
}

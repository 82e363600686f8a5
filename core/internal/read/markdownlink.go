package read

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These functions read the links, pictures and tags inside a block of Markdown.

// linkLabels are the sorted keys of the labels that a text defines. Other words in brackets, such as "[sic]", keep their brackets.
type linkLabels []word.Key

func findLinkLabels(source string, limit int) linkLabels {
	most := strings.Count(source, "]:")
	if most == 0 {
		return nil
	}
	labels := make(linkLabels, 0, min(most, limit))
	for l := range lines(source, 0) {
		if label, _, ok := definitionAt(source, l.skip(len(l.text)-len(strings.TrimLeft(l.text, "> ")))); ok && len(labels) < cap(labels) {
			labels = append(labels, keyOfLabel(label))
		}
	}
	slices.Sort(labels)
	return labels
}

// definitionAt returns the label of the link that a line defines, and where the definition ends. A long address may be on the next line.
func definitionAt(source string, l line) (label string, end int, ok bool) {
	if strings.HasSuffix(l.text, "]:") {
		next := lineAt(source, l.next)
		if strings.Contains(next.text, "/") {
			label, ok = markdown.Definition(source[l.start:next.end()])
		}
		return label, next.next, ok
	}
	label, ok = markdown.Definition(l.text)
	return label, l.next, ok
}

func (labels linkLabels) has(label string) bool {
	if len(labels) == 0 {
		return false
	}
	_, found := slices.BinarySearch(labels, keyOfLabel(label))
	return found
}

// keyOfLabel ignores case, and the whitespace and quotation marks that wrapping puts in a label.
func keyOfLabel(label string) (key word.Key) {
	for _, r := range label {
		if c := word.Of(r); !c.Is(word.Space) && r != '>' {
			key = key.Append(c)
		}
	}
	return key
}

// A bracket is a [ that may open a link or a picture.
type bracket struct {
	at      int
	isImage bool
}

func (r *inlineReader) readOpenBracket(at int) int {
	rest := r.text[at:]
	if label, ok := markdown.Label(rest); ok && strings.HasPrefix(label, "^") && !strings.ContainsAny(label, " -") {
		return r.set(at, at+len(label)+len("[]"), drop) // The mark of a footnote is dropped.
	}
	if link, ok := markdown.Label(rest[1:]); ok && isWikiLink(link, rest[len("[[")+len(link):]) {
		label, end := link[strings.LastIndexAny(link, "|/")+1:], at+len(link)+len("[[]]")
		r.set(at, end, drop)
		r.set(end-len("]]")-len(label), end-len("]]"), keep)
		return end
	}
	if len(r.brackets) == maxOpen {
		r.brackets = r.brackets[:0]
	}
	r.brackets = append(r.brackets, bracket{at, at > 0 && r.text[at-1] == '!' && r.actions[at-1] == keep})
	return at + 1
}

func isWikiLink(link, after string) bool {
	return strings.HasPrefix(after, "]]") && !strings.HasPrefix(after, "]](") && word.StartsWith(link, word.Upper|word.Lower|word.Han)
}

// readCloseBracket keeps the text of a link. It drops a picture with its alt text, so that badges leave nothing behind.
func (r *inlineReader) readCloseBracket(at int) int {
	if len(r.brackets) == 0 {
		return at + 1
	}
	open := r.brackets[len(r.brackets)-1]
	r.brackets = r.brackets[:len(r.brackets)-1]
	size, isLink := r.targetLength(open.at, r.text[at+1:])
	if !isLink {
		return at + 1
	}
	r.pairDelimiters(open.at)
	r.actions[open.at] = drop
	if open.isImage {
		r.set(open.at-len("!"), at, drop)
	} else {
		r.brackets = slices.DeleteFunc(r.brackets, func(b bracket) bool { return !b.isImage }) // A link holds no other link.
	}
	return r.set(at, at+1+size, drop)
}

// targetLength reports whether the brackets that open at an offset make a link, and returns the length of its (address) or [label].
func (r *inlineReader) targetLength(open int, after string) (size int, isLink bool) {
	if inside, found := strings.CutPrefix(after, "("); found {
		target := skipHTMLSpace(inside)
		if rest, closed := strings.CutPrefix(skipHTMLSpace(target[markdown.TargetLength(target):]), ")"); closed {
			return len(after) - len(rest), true
		}
	}
	if label, ok := markdown.Label(after); ok {
		if label != "" {
			return len(label) + len("[]"), r.labels.has(label)
		}
		size = len("[]")
	}
	label, ok := markdown.Label(r.text[open:])
	return size, ok && r.labels.has(label)
}

// readTag drops an HTML tag or comment, and the brackets around an address.
func (r *inlineReader) readTag(at int) int {
	rest := r.text[at:]
	if strings.HasPrefix(rest, "<!--") {
		return r.readComment(at, "<!--", "-->", &r.noHTMLCommentEnd)
	}
	next := 1 + strings.IndexAny(rest[1:], "<>")
	if inside := rest[1:max(next, 1)]; next > 0 && rest[next] == '>' && strings.ContainsAny(inside, ":@") && !strings.ContainsAny(inside, htmlSpace) && !strings.Contains(inside, "::") {
		r.set(at, at+next+1, verbatim)
		r.actions[at], r.actions[at+next] = drop, drop
		return at + next + 1
	}
	// A tag in prose has no < inside it, and stopping there keeps a text of unclosed tags from taking quadratic time.
	if next == 0 || rest[next] == '<' || !startsTag(rest) {
		return at + 1
	}
	t := readTag(rest[:next+1])
	if t.length == 0 || !r.isMarkup(&t, at) {
		return at + 1
	}
	end := r.set(at, at+t.length, drop)
	role := roleOf(t.atom)
	if t.atom == atom.Br || role&block != 0 {
		r.actions[at] = blank
	}
	isPlain := t.atom != atom.Sup && role&unread == 0
	if t.isEnd || t.isVoid || isPlain {
		return end
	}
	// The content of a <sup> or of a hidden element is treated as such only if the end tag is near.
	const maxContentBytes = 400
	content, _, closed := strings.Cut(r.text[end:min(len(r.text), end+maxContentBytes)], "</"+t.name)
	switch {
	case !closed:
		return end
	case t.atom != atom.Sup || isFootnoteMark(r.text[:at], r.text[end:], false):
		return r.set(end, end+len(content), drop)
	}
	return r.set(end, end+len(content), raise)
}

// isMarkup tells a tag from a type such as Vec<T>, a placeholder such as <name>, and "a <b and c> d". Those are kept, though a browser would hide them.
func (r *inlineReader) isMarkup(t *tag, at int) bool {
	if strings.ContainsFunc(t.name, func(c rune) bool { return !isASCIILetter(c) && !isDigit(c) && c != '-' && c != '.' }) {
		return false
	}
	isNoWord := len(t.name) <= len("br") || t.atom == atom.Wbr || t.atom == atom.Strong
	// Many elements are named by ordinary words, such as <source> and <input>. Only the shortest names are tags without an end tag.
	isKnown := roleOf(t.atom) != 0 && strings.HasPrefix(r.text[at+1:], t.name) && isNoWord
	if t.isEnd || t.isVoid || strings.Contains(t.attributes, "=") {
		return true
	}
	return t.attributes == "" && (isKnown || r.isClosedSoon(t, at))
}

// isClosedSoon reports whether a tag's end tag follows it. The search is bounded to keep the reader linear.
func (r *inlineReader) isClosedSoon(t *tag, at int) bool {
	const maxBytes = 500
	rest := r.text[at+1 : min(len(r.text), at+maxBytes)]
	return len(t.name) < len(rest) && strings.Contains(rest, "</"+rest[:len(t.name)]+">")
}

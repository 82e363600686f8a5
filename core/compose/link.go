package compose

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// wikiLinkLabel returns the label of a wiki-link: the part after the |, or else the
// name of the target. Text that is not exactly one wiki-link is returned unchanged.
func wikiLinkLabel(text string) string {
	link, opened := strings.CutPrefix(text, "[[")
	link, closed := strings.CutSuffix(link, "]]")
	if !opened || !closed || strings.Contains(link, "[[") || strings.Contains(link, "]]") {
		return text
	}
	target, label, _ := strings.Cut(link, "|")
	if label = strings.TrimSpace(label); label != "" {
		return label
	}
	name := target[strings.LastIndexByte(target, '/')+1:]
	return strings.TrimSuffix(strings.TrimSpace(name), ".md")
}

// unquotedLink returns the wiki-link, brackets included, that YAML has read as
// a list holding a list. It returns "" if the list is anything else.
func unquotedLink(list *yaml.Node, src source) string {
	if len(list.Content) != 1 || !isList(list.Content[0]) {
		return ""
	}
	inner := list.Content[0]
	if len(inner.Content) == 0 || slices.ContainsFunc(inner.Content, isList) {
		return ""
	}
	if only := dealias(inner.Content[0]); len(inner.Content) == 1 && isString(only) {
		return "[[" + only.Value + "]]"
	}
	// YAML has split the link at a comma or colon, or read it as null, so the link is taken from the source text.
	return src.linkAt(src.index(inner.Line, inner.Column) - 1)
}

// linkAt returns the [[wiki-link]] that starts at index i. It returns "" if
// no link starts there, or if the link has another bracket inside.
func (s source) linkAt(i int) string {
	if i < 0 || i+2 > len(s.text) || string(s.text[i:i+2]) != "[[" {
		return ""
	}
	length := slices.IndexFunc(s.text[i+2:], func(r rune) bool { return r == '[' || r == ']' })
	end := i + 2 + length + 2
	if length < 0 || end > len(s.text) || string(s.text[end-2:end]) != "]]" {
		return ""
	}
	return string(s.text[i:end])
}

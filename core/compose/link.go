package compose

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"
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
func unquotedLink(list *yaml.Node, source string) string {
	if len(list.Items) != 1 || !isList(list.Items[0]) {
		return ""
	}
	inner := list.Items[0]
	if len(inner.Items) == 0 || slices.ContainsFunc(inner.Items, isList) {
		return ""
	}
	if only := inner.Items[0]; len(inner.Items) == 1 && isString(only) {
		return "[[" + only.Value + "]]"
	}
	// YAML has split the link at a comma or colon, or read it as null, so the link is taken from the source text.
	link, opens := strings.CutPrefix(source[max(inner.Offset-1, 0):], "[[")
	end := strings.IndexAny(link, "[]")
	if !opens || end < 0 || !strings.HasPrefix(link[end:], "]]") {
		return ""
	}
	return "[[" + link[:end] + "]]"
}

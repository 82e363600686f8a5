package compose

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"
)

// renderTemplate fills the placeholders of template in one pass and returns
// the result collapsed. It stops after draftLen code points. It also returns
// the first few keys that the template has and the front matter lacks.
func renderTemplate(template string, front frontMatter) (text string, missing []string) {
	const maxMissing = 10
	line := lineBuilder{room: draftLen}
	values := renderer{front: front, fields: map[string]string{}, items: map[*yaml.Node]string{}}
	for template != "" && !line.full() {
		literal, name, rest, found := cutPlaceholder(template)
		line.write(literal)
		if found {
			line.write(values.field(name))
		}
		if _, has := front.fields[name]; !has && name != "" && len(missing) < maxMissing && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
		template = rest
	}
	return line.text.String(), missing
}

// cutPlaceholder slices s around its first placeholder: a { whose next brace is }.
func cutPlaceholder(s string) (before, name, after string, found bool) {
	open := -1
	for i := range len(s) {
		switch {
		case s[i] == '{':
			open = i
		case s[i] == '}' && open >= 0:
			return s[:open], strings.TrimSpace(s[open+1 : i]), s[i+1:], true
		}
	}
	return s, "", "", false
}

// A renderer turns front matter values into text. It caches its results, because
// a value that renders as "" never fills the summary, so placeholders and
// aliases could have the same costly value rendered without end.
type renderer struct {
	front  frontMatter
	fields map[string]string     // the results of field
	items  map[*yaml.Node]string // the results of item
}

// field renders the value of a top-level key.
func (r renderer) field(name string) string {
	field, ok := r.front.fields[name]
	if !ok || name == "" {
		return ""
	}
	text, ok := r.fields[name]
	if !ok {
		text = r.value(field.Value)
		if name == "created" || name == "updated" {
			text = formatTimestamp(text)
		}
		r.fields[name] = text
	}
	return text
}

// value renders a scalar, a link, or a list of scalars and links. It keeps only the start of a long list,
// because thousands of aliases of one long link would otherwise join into a text of over 100 MB.
func (r renderer) value(n *yaml.Node) string {
	if text := r.item(n); text != "" || !isList(n) {
		return text
	}
	list, separator := lineBuilder{room: draftLen}, ""
	for _, item := range n.Items {
		if text := r.item(item); text != "" {
			list.write(separator)
			list.write(text)
			separator = ", "
		}
	}
	return list.text.String()
}

// item renders a scalar or a link. Anything else gives "".
func (r renderer) item(n *yaml.Node) string {
	text, ok := r.items[n]
	if !ok {
		text = strings.TrimSpace(scalarText(n))
		if isList(n) {
			text = unquotedLink(n, r.front.text)
		}
		text = wikiLinkLabel(text)
		r.items[n] = text
	}
	return text
}

func isList(n *yaml.Node) bool {
	return n.Kind == yaml.Sequence && !hasCustomTag(n)
}

package read

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"
)

// These functions find tags and comments as the HTML standard does, and a test compares them with x/net/html.
// That library's own tokenizer allocates for every attribute: one tag of 1 MiB takes 67 MiB, more than the guest has.

// A tag is a start tag or an end tag.
type tag struct {
	name          string    // in lower case if the name is known
	atom          atom.Atom // 0 if the name is not known
	attributes    string    // as they are written
	isEnd, isVoid bool      // The tag is like </p>, or like <br/>.
	length        int       // the bytes of the tag with its brackets, or 0 if the text ends inside the tag
}

const htmlSpace = " \t\n\r\f"

func isHTMLSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

// startsTag reports whether text starts with "<a" or "</a".
func startsTag(text string) bool {
	name := strings.TrimPrefix(text[1:], "/")
	return text[0] == '<' && name != "" && isASCIILetter(rune(name[0]))
}

// readTag returns the tag that text starts with.
func readTag(text string) tag {
	rest, isEnd := strings.CutPrefix(text[len("<"):], "/")
	size := 0
	for size < len(rest) && !isHTMLSpace(rest[size]) && rest[size] != '/' && rest[size] != '>' {
		size++
	}
	t := tag{name: rest[:size], atom: atomOf(rest[:size]), isEnd: isEnd}
	if t.atom != 0 {
		t.name = t.atom.String()
	}
	attributes := rest[size:]
	for rest = attributes; ; {
		name, _, after := cutAttribute(rest)
		if name == "" && after != "" {
			t.attributes, t.isVoid = attributes[:len(attributes)-len(rest)], strings.HasSuffix(rest[:len(rest)-len(after)], "/")
			t.length = len(text) - len(after) + len(">")
		}
		if name == "" {
			return t
		}
		rest = after
	}
}

// atomOf looks up a name in any case.
func atomOf(name string) atom.Atom {
	var lower [len("foreignobject")]byte
	if len(name) > len(lower) {
		return 0
	}
	for i := range len(name) {
		if lower[i] = name[i]; 'A' <= name[i] && name[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return atom.Lookup(lower[:len(name)])
}

// cutAttribute returns the first attribute in what is left of a tag. At the tag's end, name is empty and rest starts with ">".
func cutAttribute(text string) (name, value, rest string) {
	start := 0
	for start < len(text) && (isHTMLSpace(text[start]) || text[start] == '/') {
		start++
	}
	end := start
	for end < len(text) && !isHTMLSpace(text[end]) && text[end] != '/' && text[end] != '>' && (text[end] != '=' || end == start) {
		end++
	}
	name, rest = text[start:end], text[end:]
	afterEquals, hasValue := strings.CutPrefix(skipHTMLSpace(rest), "=")
	if name == "" || !hasValue {
		return name, "", rest
	}
	rest = skipHTMLSpace(afterEquals)
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		value, rest, _ = strings.Cut(rest[1:], rest[:1])
		return name, value, rest
	}
	size := 0
	for size < len(rest) && !isHTMLSpace(rest[size]) && rest[size] != '>' {
		size++
	}
	return name, rest[:size], rest[size:]
}

func skipHTMLSpace(text string) string {
	for text != "" && isHTMLSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// allAttributes yields the tag's attributes and their values. A name that is known is in lower case.
func (t *tag) allAttributes() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := t.attributes; rest != ""; {
			var name, value string
			name, value, rest = cutAttribute(rest)
			if known := atomOf(name); known != 0 {
				name = known.String()
			}
			if name == "" || !yield(name, value) {
				return
			}
		}
	}
}

// commentLength returns the length of the comment, doctype or processing instruction that text starts with, or 0.
// A comment that is never closed runs to the end.
func commentLength(text string) int {
	if !strings.HasPrefix(text, "<!--") {
		if !strings.HasPrefix(text, "<!") && !strings.HasPrefix(text, "<?") && !strings.HasPrefix(text, "</") {
			return 0
		}
		_, rest, _ := strings.Cut(text, ">")
		return len(text) - len(rest)
	}
	for end := len("<!--"); ; {
		next := strings.IndexByte(text[end:], '>')
		if next < 0 {
			return len(text)
		}
		end += next + len(">")
		if strings.HasSuffix(text[:end], "-->") || strings.HasSuffix(text[len("<!--"):end], "--!>") {
			return end
		}
	}
}

// rawTextLength returns the length of what an element such as a script holds, given the text after its start tag.
func rawTextLength(text string, element atom.Atom) int {
	// An old script may write another one from inside a comment. The inner end tag does not end the outer script.
	inComment, inInnerScript := false, false
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		if inComment && strings.Contains(text[at:at+next], "-->") {
			inComment, inInnerScript = false, false
		}
		at += next
		switch rest := text[at:]; {
		case isTagOf(rest, "</", element) && !inInnerScript:
			return at
		case isTagOf(rest, "</", element):
			inInnerScript = false
		case element == atom.Script && strings.HasPrefix(rest, "<!--"):
			inComment = true
		case inComment && isTagOf(rest, "<", element):
			inInnerScript = true
		}
	}
}

// isTagOf reports whether text starts with the opener, and then the element's whole name.
func isTagOf(text, opener string, element atom.Atom) bool {
	rest, opens := strings.CutPrefix(text, opener)
	name := element.String()
	return opens && len(rest) > len(name) && strings.EqualFold(rest[:len(name)], name) && strings.IndexByte(htmlSpace+"/>", rest[len(name)]) >= 0
}

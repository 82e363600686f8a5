package digest

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

// A parsedPage is a page as a YAML parser and a Markdown parser see it.
type parsedPage struct {
	frontLines []string
	front      map[string]any
	h1         string
	sections   []pageSection
	prose      []string // the paragraphs, as a reader sees them
}

// A pageSection has the shape that the cases give a section.
type pageSection struct {
	Section, At string
	Cues        []string
	DefaultNote bool
	Stale       bool
	Text, Tail  string
	ClippedAt   int
	Locators    []string
}

var (
	markdown       = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	ownTags        = regexp.MustCompile(`</?(h1|h2|p|li|code|em|strong)>`)
	sectionHeading = regexp.MustCompile(`^(State|Recap|Last reply|Last request|Compaction|Pointers)(?: \((.*)\))?( — older than the last turn)?$`)
	sectionNames   = map[string]string{
		"State": "state", "Recap": "recap", "Last reply": "last_assistant_text",
		"Last request": "last_user_prompt", "Compaction": "compaction", "Pointers": "pointers",
	}
)

// parsePage reads a page back, and fails if it has markup that the layout lacks.
func parsePage(t rapid.TB, page string) parsedPage {
	t.Helper()
	front, body, _ := strings.Cut(strings.TrimPrefix(page, "---\n"), "\n---\n")
	p := parsedPage{frontLines: strings.Split(front, "\n")}
	if err := yaml.Load([]byte(front), &p.front); err != nil {
		t.Fatalf("front matter: %v\n%s", err, page)
	}
	source := []byte(body)
	h1 := markdown.Parser().Parse(text.NewReader(source)).FirstChild()
	if heading, ok := h1.(*ast.Heading); !ok || heading.Level != 1 || h1.NextSibling().Kind() != ast.KindBlockquote {
		t.Fatalf("the page does not open with an H1 and a quote:\n%s", page)
	}
	p.h1 = visibleText(t, source, h1)
	for node := h1.NextSibling().NextSibling(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok {
			m := sectionHeading.FindStringSubmatch(visibleText(t, source, node))
			if m == nil || heading.Level != 2 {
				t.Fatalf("forged heading in:\n%s", page)
			}
			if strings.HasPrefix(m[2], "undated") {
				m[2] = ""
			}
			p.sections = append(p.sections, pageSection{Section: sectionNames[m[1]], At: m[2], Stale: m[3] != ""})
			continue
		}
		p.addBlock(t, source, node)
	}
	return p
}

func (p *parsedPage) addBlock(t rapid.TB, source []byte, node ast.Node) {
	s := &p.sections[len(p.sections)-1]
	switch node.Kind() {
	case ast.KindFencedCodeBlock:
		code := strings.TrimSuffix(string(node.Lines().Value(source)), "\n")
		if s.Text == "" {
			s.Text = code
		} else {
			s.Tail = code
		}
	case ast.KindList:
		for item := node.FirstChild(); item != node.LastChild(); item = item.NextSibling() {
			s.Locators = append(s.Locators, visibleText(t, source, item))
		}
	case ast.KindParagraph:
		prose := visibleText(t, source, node)
		p.prose = append(p.prose, prose)
		s.DefaultNote = s.DefaultNote || strings.HasPrefix(prose, "Low confidence")
		fmt.Sscanf(prose, "Clipped to %d", &s.ClippedAt)
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			if child.Kind() == ast.KindCodeSpan {
				s.Cues = append(s.Cues, visibleText(t, source, child))
			}
		}
	default:
		t.Fatalf("forged %s in:\n%s", node.Kind(), source)
	}
}

// visibleText returns what a browser would show for a node.
func visibleText(t rapid.TB, source []byte, node ast.Node) string {
	var rendered bytes.Buffer
	if err := markdown.Renderer().Render(&rendered, source, node); err != nil {
		t.Fatal(err)
	}
	bare := ownTags.ReplaceAllString(rendered.String(), "")
	if strings.Contains(bare, "<") {
		t.Fatalf("forged markup %q in:\n%s", bare, source)
	}
	return html.UnescapeString(strings.TrimSpace(bare))
}

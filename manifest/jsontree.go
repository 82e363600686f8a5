package manifest

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// A jsonTree builds YAML nodes from valid JSON on one line, keeping order, repeats and positions.
type jsonTree struct {
	text         string
	decoder      *json.Decoder
	offset       int // of the last token
	line, column int
}

// parseJSON returns the tree of text, which starts at line and column. Its error is a *json.SyntaxError.
func parseJSON(text string, line, column int) (*yaml.Node, error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, err
	}
	t := jsonTree{text: text, decoder: json.NewDecoder(strings.NewReader(text)), line: line, column: column}
	t.decoder.UseNumber()
	return t.node(), nil
}

func (t *jsonTree) node() *yaml.Node {
	start := len(t.text) - len(strings.TrimLeft(t.text[t.decoder.InputOffset():], " \t\n,:"))
	t.column += utf8.RuneCountInString(t.text[t.offset:start])
	t.offset = start
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: t.line, Column: t.column}

	token, _ := t.decoder.Token()
	switch token := token.(type) {
	case string:
		n.Tag, n.Value = "!!str", token
	case json.Delim:
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for t.decoder.More() {
			n.Content = append(n.Content, t.node())
		}
		t.decoder.Token()
	default: // numbers, booleans and null read the same in YAML
		n.Value = t.text[start:t.decoder.InputOffset()]
	}
	return n
}

package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is some hundred times the largest manifest or spec in use.
const maxFileBytes = 1 << 20

// decodeText returns a file's text with no BOM and with LF line ends.
func decodeText(file string, data []byte) (string, error) {
	if len(data) > maxFileBytes {
		return "", Problems{{file, 1, 1, "", "the file is over the limit of 1 MiB"}}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", Problems{{file, 1, 1, "", err.Error()}}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return "", Problems{{file, i + 1, 1, "", "the line is not valid UTF-8: save the file as UTF-8"}}
		}
	}
	return text, nil
}

// parseYAML returns the root of the one document in text.
func parseYAML(file, text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, Problems{{file, 1, 1, "", "the document is empty"}}
	}
	if err == nil {
		if err = decoder.Decode(&second); errors.Is(err, io.EOF) || err == nil && second.Content[0].ShortTag() == "!!null" {
			return first.Content[0], nil
		}
	}
	if err == nil {
		return nil, Problems{{file, second.Line, second.Column, "", "a second YAML document starts here, want only one"}}
	}
	problem := Problem{file, 1, 1, "", "not valid YAML: " + err.Error()}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		problem.Line, problem.Column = max(1, syntax.Mark.Line), max(1, syntax.Mark.Column)
		problem.Message = "not valid YAML: " + syntax.Message
		if syntax.ContextMsg != "" && syntax.ContextMark.Line != syntax.Mark.Line {
			problem.Message += fmt.Sprintf(" (%s from line %d)", syntax.ContextMsg, syntax.ContextMark.Line)
		}
	}
	return nil, Problems{problem}
}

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

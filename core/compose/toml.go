package compose

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v4"
)

// These limits bound the TOML parser's recursion and its memory. Real front matter stays within a hundredth of each.
const (
	maxTOMLBrackets = 1000
	maxTOMLMarks    = 5000 // commas, dots and equals signs
)

var errMalformedTOML = errors.New("malformed TOML")

// parseTOML parses front matter that starts on line firstLine of its file.
// The top-level values become YAML nodes, so that templates render TOML and YAML alike.
func parseTOML(block string, firstLine int) (frontMatter, error) {
	brackets := strings.Count(block, "[") + strings.Count(block, "{")
	if brackets > maxTOMLBrackets || strings.Count(block, ",")+strings.Count(block, "=")+strings.Count(block, ".") > maxTOMLMarks {
		return frontMatter{}, parseErrorf(firstLine, ErrTooLarge, "over %d brackets, or %d commas, dots and equals signs", maxTOMLBrackets, maxTOMLMarks)
	}
	front := frontMatter{fields: map[string]field{}, source: newSource(block, firstLine)}
	var parser unstable.Parser
	parser.Reset([]byte(block))
	lineAt := func(r unstable.Range) int { return 1 + strings.Count(block[:r.Offset], "\n") }
	inTable := false
	for parser.NextExpression() {
		entry := parser.Expression()
		inTable = inTable || entry.Kind != unstable.KeyValue
		keys := entry.Key()
		if inTable || !keys.Next() || !keys.IsLast() {
			continue
		}
		name, line := string(keys.Node().Data), lineAt(keys.Node().Raw)
		if _, repeated := front.fields[name]; repeated {
			return frontMatter{}, parseErrorf(firstLine+line-1, errMalformedTOML, "key %.60q is repeated", name)
		}
		front.fields[name] = field{value: yamlNode(entry.Value()), line: line}
	}
	if bad, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		line := firstLine
		if len(bad.Highlight) > 0 {
			line += lineAt(parser.Range(bad.Highlight)) - 1
		}
		return frontMatter{}, parseErrorf(line, errMalformedTOML, "%.200s", bad.Message)
	}
	return front, nil
}

func yamlNode(value *unstable.Node) *yaml.Node {
	switch value.Kind {
	case unstable.InlineTable:
		return &yaml.Node{Kind: yaml.MappingNode}
	case unstable.Array:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for items := value.Children(); items.Next(); {
			list.Content = append(list.Content, yamlNode(items.Node()))
		}
		return list
	case unstable.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Tag: "!!str", Value: string(value.Data)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(value.Data)}
}

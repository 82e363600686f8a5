package compose

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"
)

// These limits bound the TOML parser's recursion and its memory. Real front matter stays within a hundredth of each.
const (
	maxTOMLBrackets = 1000
	maxTOMLMarks    = 5000 // commas, dots and equals signs
)

var errMalformedTOML = errors.New("malformed TOML")

// parseTOML fills in the fields from the text. The top-level values become YAML nodes, so that templates render TOML and YAML alike.
func (f *frontMatter) parseTOML() error {
	block := f.text
	brackets := strings.Count(block, "[") + strings.Count(block, "{")
	if brackets > maxTOMLBrackets || strings.Count(block, ",")+strings.Count(block, "=")+strings.Count(block, ".") > maxTOMLMarks {
		return parseErrorf(f.firstLine, ErrTooLarge, "over %d brackets, or %d commas, dots and equals signs", maxTOMLBrackets, maxTOMLMarks)
	}
	var parser unstable.Parser
	parser.Reset([]byte(block))
	inTable := false
	for parser.NextExpression() {
		entry := parser.Expression()
		inTable = inTable || entry.Kind != unstable.KeyValue
		keys := entry.Key()
		if inTable || !keys.Next() || !keys.IsLast() {
			continue
		}
		name, offset := string(keys.Node().Data), int(keys.Node().Raw.Offset)
		if _, repeated := f.fields[name]; repeated {
			return parseErrorf(f.lineAt(offset), errMalformedTOML, "key %.60q is repeated", name)
		}
		f.fields[name] = yaml.Entry{Value: yamlNode(entry.Value()), Offset: offset}
	}
	if bad, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		offset := 0
		if len(bad.Highlight) > 0 {
			offset = int(parser.Range(bad.Highlight).Offset)
		}
		return parseErrorf(f.lineAt(offset), errMalformedTOML, "%.200s", bad.Message)
	}
	return nil
}

func yamlNode(value *unstable.Node) *yaml.Node {
	switch value.Kind {
	case unstable.InlineTable:
		return &yaml.Node{Kind: yaml.Mapping}
	case unstable.Array:
		list := &yaml.Node{Kind: yaml.Sequence}
		for items := value.Children(); items.Next(); {
			list.Items = append(list.Items, yamlNode(items.Node()))
		}
		return list
	case unstable.String:
		return &yaml.Node{Quoted: true, Value: string(value.Data)}
	}
	return &yaml.Node{Value: string(value.Data)}
}

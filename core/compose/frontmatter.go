package compose

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// frontMatter is the YAML block of a file. Values stay nodes, so that dates
// and numbers such as 007 are still as they were written.
type frontMatter struct {
	fields map[string]field
	source source
}

// A field is one top-level entry of the front matter.
type field struct {
	value *yaml.Node
	line  int // of the key, as the YAML parser counts
}

// parseFrontMatter parses the text between the two --- lines of a file.
func parseFrontMatter(block string) (frontMatter, error) {
	if err := checkSize(block); err != nil {
		return frontMatter{}, err
	}
	src := newSource(block)
	root, err := loadYAML(block, src)
	if err != nil || root == nil {
		return frontMatter{}, err
	}
	if root.Kind != yaml.MappingNode {
		return frontMatter{}, parseErrorf(src.fileLine(root.Line), ErrMalformed, "want lines of the form key: value")
	}
	tree := treeChecker{source: src, room: maxExpandedBytes}
	if err := tree.check(root, 0, false); err != nil {
		return frontMatter{}, err
	}
	fields := make(map[string]field, len(root.Content)/2)
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		if name := dealias(key); name.Kind == yaml.ScalarNode {
			fields[name.Value] = field{value: root.Content[i+1], line: key.Line}
		}
	}
	return frontMatter{fields: fields, source: src}, nil
}

// loadYAML returns the root of the one document in block, or nil if block has
// only blank lines and comments.
func loadYAML(block string, src source) (*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		return checkDepth(depth)
	}))
	loader, err := yaml.NewLoader(strings.NewReader(block), yaml.WithPlugin(limits))
	if err != nil {
		return nil, err
	}
	var first, second yaml.Node
	if err := loader.Load(&first); err == io.EOF {
		return nil, nil
	} else if err != nil {
		return nil, syntaxError(err, src)
	}
	if err := loader.Load(&second); err == nil {
		return nil, parseErrorf(src.fileLine(second.Line), ErrMalformed, "a second document starts here")
	} else if err != io.EOF {
		return nil, syntaxError(err, src)
	}
	return first.Content[0], nil
}

// syntaxError restates an error of the YAML parser in the lines of the file.
func syntaxError(err error, src source) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return parseErrorf(1, ErrMalformed, "%v", err)
	}
	line := src.fileLine(load.Mark.Line)
	if load.ContextMsg == "" || load.ContextMark.Line == load.Mark.Line {
		return parseErrorf(line, ErrMalformed, "%.200s", load.Message)
	}
	// An unclosed quote or bracket is noticed far from where it opens.
	return parseErrorf(line, ErrMalformed, "%.200s (%s from line %d)",
		load.Message, load.ContextMsg, src.fileLine(load.ContextMark.Line))
}

// dealias returns the node that n stands for.
func dealias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// A source maps the positions that the YAML parser reports back to the text.
// The parser counts columns in code points, and ends a line at more characters
// than an editor does.
type source struct {
	text  []rune
	lines []int32 // the index in text at which each of the parser's lines starts
}

func newSource(block string) source {
	src := source{text: []rune(block), lines: make([]int32, 1, 1+strings.Count(block, "\n"))}
	for i, r := range src.text {
		inCRLF := r == '\r' && i+1 < len(src.text) && src.text[i+1] == '\n'
		if isYAMLBreak(r) && !inCRLF {
			src.lines = append(src.lines, int32(i+1))
		}
	}
	return src
}

func isYAMLBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// index returns the index in s.text of a position, both parts counted from 1.
func (s source) index(line, column int) int {
	start := int(s.lines[min(max(line, 1), len(s.lines))-1])
	return min(start+column-1, len(s.text))
}

// fileLine converts a line of the parser's to a line of the file. An unknown
// line, 0, becomes the one that opens the block.
func (s source) fileLine(line int) int {
	if line == 0 {
		return 1
	}
	return 2 + strings.Count(string(s.text[:s.index(line, 1)]), "\n")
}

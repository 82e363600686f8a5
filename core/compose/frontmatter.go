package compose

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// frontMatter is the block at the top of a file. Values stay YAML nodes, so that dates
// and numbers such as 007 are still as they were written.
type frontMatter struct {
	fields map[string]field
	source source
}

// A field is one top-level entry of the front matter.
type field struct {
	value *yaml.Node
	line  int // the key's line, as the YAML parser counts lines
}

// parseYAML parses front matter that starts on line firstLine of its file.
func parseYAML(block string, firstLine, maxWeight int) (frontMatter, error) {
	if err := cmp.Or(checkWeight(block, firstLine, maxWeight), checkSpaces(block, firstLine)); err != nil {
		return frontMatter{}, err
	}
	src := newSource(block, firstLine)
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

// syntaxError converts an error of the YAML parser to a [*ParseError] with the file's line numbers.
func syntaxError(err error, src source) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return parseErrorf(1, ErrMalformed, "%v", err)
	}
	line := src.fileLine(load.Mark.Line)
	if load.Stage == yaml.ReaderStage { // The parser gives no position for a forbidden character.
		line = src.fileLineAt(max(slices.IndexFunc(src.text, isForbidden), 0))
	}
	if load.ContextMsg == "" || load.ContextMark.Line == load.Mark.Line {
		return parseErrorf(line, ErrMalformed, "%.200s", load.Message)
	}
	// An unclosed quote or bracket is noticed far from where it opens.
	return parseErrorf(line, ErrMalformed, "%.200s (%s from line %d)",
		load.Message, load.ContextMsg, src.fileLine(load.ContextMark.Line))
}

// isForbidden reports whether r may not stand unescaped in YAML.
func isForbidden(r rune) bool {
	return unicode.IsControl(r) && r != '\t' && !isYAMLBreak(r) || r == '\uFFFE' || r == '\uFFFF'
}

// dealias returns the target of n if n is a YAML alias, and otherwise n.
func dealias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

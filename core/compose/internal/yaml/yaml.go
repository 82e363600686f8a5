// Package yaml parses the YAML of front matter into a tree, with every scalar as it was written.
//
// The guest cannot afford a library for this. go.yaml.in/yaml compiles regular expressions as the program starts, which
// adds a fifteenth to the boot, and goccy/go-yaml allocates 112 MiB for 5,000 keys. A fuzz test holds this parser to the former.
package yaml

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	// maxDepth bounds nesting, because the parser recurses.
	maxDepth = 32
	// maxExpandedBytes bounds the tree with every alias written out, and with it the work of walking the tree.
	maxExpandedBytes = 256 << 10
)

// A Kind says what a node is.
type Kind uint8

// The kinds of node.
const (
	Scalar Kind = iota
	Sequence
	Mapping
)

// A Node is a value. An alias is the very node that its anchor names. The zero Node is an empty scalar, which means null.
type Node struct {
	Kind    Kind
	Quoted  bool   // The scalar is in quotes, or is a | or > block.
	Tag     string // as in !!str or !own; usually empty
	Value   string
	Items   []*Node
	Entries []Entry
	Offset  int // where the node starts in the text, after its anchor and tag

	hasAnchor bool
}

// An Entry is one key of a mapping, with its value.
type Entry struct {
	Key, Value *Node
	Offset     int // where the key is in the text
}

// An Error says where and why a text cannot be parsed.
type Error struct {
	Offset   int
	Message  string
	TooLarge bool // The text is valid, but its aliases expand too far.
}

// IsForbidden reports whether r may not stand unescaped in YAML.
func IsForbidden(r rune) bool {
	isControl := unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r)
	return isControl || r == '\uFFFE' || r == '\uFFFF'
}

// Parse returns the root of the one document in text, or nil if text has only blank lines and comments.
// Two keys of the same text are an error, even if only one is quoted.
func Parse(text string) (*Node, *Error) {
	p := parser{text: text}
	if i := strings.IndexFunc(text, IsForbidden); i >= 0 {
		p.fail(i, "control characters are not allowed")
	}
	p.skipBlank()
	isMarked := p.atMarker("---")
	if isMarked {
		p.pos += len("---")
	} else if p.peek() == '%' {
		p.fail(p.pos, "%TAG and other directives are not supported")
	} else if p.pos == len(text) {
		return nil, p.err
	}
	root := p.block(-1, afterKey)
	if p.skipBlank(); p.atMarker("---") {
		p.fail(p.pos, "a second document starts here")
	} else if p.pos < len(text) {
		p.fail(p.pos, misplaced)
	}
	p.check(root, 0)
	return root, p.err
}

// check walks a tree as if its aliases were written out, and refuses deep nesting and runaway expansion.
func (p *parser) check(n *Node, depth int) {
	if p.expanded += 1 + len(n.Value); p.err == nil && p.expanded > maxExpandedBytes {
		p.err = &Error{n.Offset, "aliases expand to over 256 KiB", true}
	}
	if depth > maxDepth {
		p.fail(n.Offset, tooDeep)
	}
	if p.err != nil {
		return
	}
	for _, item := range n.Items {
		p.check(item, depth+1)
	}
	for _, entry := range n.Entries {
		p.check(entry.Key, depth+1)
		p.check(entry.Value, depth+1)
	}
}

const tooDeep = "nested over 32 deep"

// checkKeys refuses two keys of the same text. A template could not tell 1 from "1", so quoting does not make them differ.
func (p *parser) checkKeys(mapping *Node) {
	if len(mapping.Entries) < 2 {
		return
	}
	seen := make(map[string]bool, len(mapping.Entries))
	for _, entry := range mapping.Entries {
		if key := entry.Key; key.Kind == Scalar {
			if seen[key.Value] {
				p.fail(entry.Offset, fmt.Sprintf("key %.60q is repeated", key.Value))
			}
			seen[key.Value] = true
		}
	}
}

package manifest

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

const (
	// maxValues and maxDepth stop aliases that expand without bound.
	maxValues = 100_000
	maxDepth  = 64
)

// A value is a node of a document, with aliases resolved and with its place.
// Its lookups accept a nil value, so that checks can run on a document of any shape.
type value struct {
	node     *yaml.Node
	key      *yaml.Node // nil unless the parent is a mapping
	path     string
	children []*value
}

// A checker gathers the problems of one document.
type checker struct {
	file     string
	problems Problems
	values   int
	tooLarge bool

	wantsFitness bool // See [Validate].
}

func (c *checker) report(at *yaml.Node, path, format string, args ...any) {
	c.problems = append(c.problems, Problem{c.file, at.Line, at.Column, path, fmt.Sprintf(format, args...)})
}

// build makes the tree under node. It reports a repeated key and keeps the first.
func (c *checker) build(node *yaml.Node, path string, depth int) *value {
	c.values++
	if !c.tooLarge && (c.values > maxValues || depth > maxDepth) {
		c.tooLarge = true
		c.report(node, "", "the document has over %d values or is nested over %d deep, aliases included", maxValues, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v := &value{node: node, path: path}
	switch {
	case c.tooLarge:
	case node.Kind == yaml.SequenceNode:
		for i, item := range node.Content {
			v.children = append(v.children, c.build(item, fmt.Sprintf("%s[%d]", path, i), depth+1))
		}
	case node.Kind == yaml.MappingNode:
		first := map[string]*yaml.Node{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if earlier, ok := first[key.Value]; ok {
				c.report(key, childPath(path, key.Value), "repeated key, first given on line %d", earlier.Line)
				continue
			}
			first[key.Value] = key
			child := c.build(node.Content[i+1], childPath(path, key.Value), depth+1)
			child.key = key
			v.children = append(v.children, child)
		}
	}
	return v
}

func childPath(path, key string) string {
	if quoted := quote(key); quoted != `"`+key+`"` || key == "" {
		key = quoted
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// quote makes a user's text safe to print, and short.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }

// get returns the member of a mapping, or nil.
func (v *value) get(key string) *value {
	if v != nil {
		for _, child := range v.children {
			if child.key != nil && child.key.Value == key {
				return child
			}
		}
	}
	return nil
}

// items returns the items of a list, or nil.
func (v *value) items() []*value {
	if v == nil || v.node.Kind != yaml.SequenceNode {
		return nil
	}
	return v.children
}

// text returns a scalar as written, or "".
func (v *value) text() string {
	if v == nil {
		return ""
	}
	return v.node.Value
}

// at follows the tokens of a JSON pointer.
func (v *value) at(place pointer) *value {
	for _, token := range place {
		if i, err := strconv.Atoi(token); err == nil && v.node.Kind == yaml.SequenceNode {
			v = v.children[i]
		} else {
			v = v.get(token)
		}
	}
	return v
}

// json returns the value in the untyped form that the JSON Schema library takes.
func (v *value) json() any {
	switch v.node.Kind {
	case yaml.SequenceNode:
		list := make([]any, len(v.children))
		for i, child := range v.children {
			list[i] = child.json()
		}
		return list
	case yaml.MappingNode:
		object := make(map[string]any, len(v.children))
		for _, child := range v.children {
			object[child.key.Value] = child.json()
		}
		return object
	}
	var scalar any
	if v.node.Decode(&scalar) == nil {
		switch scalar := scalar.(type) {
		case nil, bool, int, int64, uint64:
			return scalar
		case float64:
			if !math.IsInf(scalar, 0) && !math.IsNaN(scalar) {
				return scalar
			}
		}
	}
	return v.node.Value // dates too: JSON has none
}

// jsonText cannot fail, since json gives only values that JSON has.
func (v *value) jsonText() json.RawMessage {
	text, _ := json.Marshal(v.json())
	return text
}

// describe returns the value as a message shows it.
func (v *value) describe() string {
	if described := gjson.ParseBytes(v.jsonText()); described.Type != gjson.Number {
		return describeJSON(described)
	}
	return v.node.Value // A number is shown as it was written.
}

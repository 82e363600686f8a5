package compose

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

const (
	// maxFrontMatterBytes is some hundred times the front matter of a usual record.
	maxFrontMatterBytes = 64 << 10

	// maxDepth bounds nesting, because the parser and treeChecker recurse.
	maxDepth = 32

	// maxExpandedBytes bounds the front matter with every alias written out,
	// and with it the work of rendering a template.
	maxExpandedBytes = 4 * maxFrontMatterBytes
)

func checkDepth(depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("nested over %d deep", maxDepth)
	}
	return nil
}

// A treeChecker walks parsed YAML as if its aliases were written out, and
// refuses repeated keys, deep nesting and runaway expansion.
type treeChecker struct {
	source source
	room   int // how many of maxExpandedBytes are left
}

// check walks n. aliased is true below an alias, where the keys need no
// check because they were already checked at the anchor.
func (c *treeChecker) check(n *yaml.Node, depth int, aliased bool) error {
	if err := checkDepth(depth); err != nil {
		return parseErrorf(c.source.fileLine(n.Line), ErrMalformed, "%v", err)
	}
	aliased = aliased || n.Kind == yaml.AliasNode
	target := dealias(n)
	if c.room -= 1 + len(target.Value); c.room < 0 {
		return parseErrorf(c.source.fileLine(n.Line), ErrTooLarge, "aliases expand to over %d bytes", maxExpandedBytes)
	}
	if n.Kind == yaml.MappingNode && !aliased {
		if err := c.checkKeys(n); err != nil {
			return err
		}
	}
	for _, child := range target.Content {
		if err := c.check(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

// checkKeys refuses two keys of the same text. A template could not tell 1
// from "1", so quoting does not make them differ.
func (c *treeChecker) checkKeys(mapping *yaml.Node) error {
	seen := make(map[string]bool, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		key := dealias(mapping.Content[i])
		if key.Kind != yaml.ScalarNode {
			continue
		}
		if seen[key.Value] {
			return parseErrorf(c.source.fileLine(mapping.Content[i].Line), ErrMalformed, "key %.60q is repeated", key.Value)
		}
		seen[key.Value] = true
	}
	return nil
}

package compose

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	// maxFrontMatterBytes is some hundred times the front matter of a usual record.
	maxFrontMatterBytes = 64 << 10

	// maxWeight bounds the memory of the YAML parser, which has no limit of its
	// own and can take 50 MiB for 64 KiB of one-letter items. A unit of weight
	// costs it about 500 bytes at worst.
	maxWeight = 10_000

	// flowWeight is the weight of a mark in flow style, where the parser may
	// queue every token before it builds a node. Comments are queued likewise.
	flowWeight = 4

	// maxDepth bounds nesting, because the parser and treeChecker recurse.
	maxDepth = 32

	// maxExpandedBytes bounds the front matter with every alias written out,
	// and with it the work of rendering a template.
	maxExpandedBytes = 4 * maxFrontMatterBytes
)

// checkSize refuses a block that would be too costly to parse. It does not
// know which marks are quoted, so it errs on the heavy side.
func checkSize(block string) error {
	if len(block) > maxFrontMatterBytes {
		return parseErrorf(1, ErrTooLarge, "%d bytes, over the limit of %d", len(block), maxFrontMatterBytes)
	}
	weight, line, prev := 0, 2, '\n'
	inFlow := false // whether a bracket has been seen, without which a comma is only text
	for i, r := range block {
		switch r {
		case '\n':
			line++
		case '%':
			// The directive's prefix is copied into every tag that uses it.
			if (isYAMLBreak(prev) || prev == '\uFEFF') && strings.HasPrefix(block[i:], "%TAG") {
				return parseErrorf(line, ErrMalformed, "%%TAG directives are not supported")
			}
		case '[', '{':
			inFlow = true
		}
		if weight += markWeight(block[i:], inFlow); weight > maxWeight {
			return parseErrorf(line, ErrTooLarge, "too many keys, list items and comments")
		}
		prev = r
	}
	return nil
}

// markWeight returns the weight of the character that rest starts with.
func markWeight(rest string, inFlow bool) int {
	switch rest[0] {
	case '[', '{', '#':
		return flowWeight
	case ',', '&', '!':
		if inFlow {
			return flowWeight
		}
	case '-', '?', ':':
		return 1
	}
	return 0
}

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
	room   int // bytes of expansion left
}

// check walks n. Keys reached through an alias were checked at its anchor.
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

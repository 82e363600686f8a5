package manifest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// YAML returns the text of agent.yaml. Equal manifests give equal bytes.
func (m *Manifest) YAML() ([]byte, error) {
	text, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(string(text), 1, 1)
	if err != nil {
		return nil, err
	}
	if err := style(root); err != nil {
		return nil, err
	}
	body, err := yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	return slices.Concat([]byte("# Generated from the agent's spec by `summarizer manifest generate`. Do not edit.\n"), body), err
}

// notTextInYAML11 matches what YAML 1.1 reads as something other than a string, though the library
// would leave it bare: two special keys, and its wider forms of numbers and times.
var notTextInYAML11 = regexp.MustCompile(`^(=|<<` +
	`|[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|[0-9][0-9_]*(:[0-5]?[0-9])*(\.[0-9_]*([eE][-+][0-9]+)?)?|\.[0-9_]+([eE][-+][0-9]+)?)` +
	`|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt \t]+[0-9].*)?)$`)

// style writes each value so that YAML 1.1 and 1.2 read it alike, and puts lists of scalars on one line.
func style(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		return styleScalar(n)
	}
	allScalars := true
	for _, child := range n.Content {
		allScalars = allScalars && child.Kind == yaml.ScalarNode
		if err := style(child); err != nil {
			return err
		}
	}
	if n.Kind == yaml.SequenceNode && allScalars {
		n.Style = yaml.FlowStyle
	}
	return nil
}

func styleScalar(n *yaml.Node) error {
	text := n.Value
	if n.Tag != "!!str" {
		// In YAML 1.1 a number with an exponent needs a point: 1e+21 is a string.
		if mantissa, exponent, found := strings.Cut(text, "e"); found && strings.Trim(mantissa, "-0123456789") == "" {
			n.Value = mantissa + ".0e" + exponent
		}
		return nil
	}
	if strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") {
		n.Style = yaml.DoubleQuotedStyle
		return nil
	}
	err := n.Encode(text)
	if n.Style&^yaml.TaggedStyle == 0 && notTextInYAML11.MatchString(text) {
		n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
	}
	return err
}

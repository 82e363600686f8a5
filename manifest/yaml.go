package manifest

import (
	"encoding/json"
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

// style has strings quoted where any YAML version would misread them, and puts lists of scalars on one line.
func style(n *yaml.Node) error {
	if text := n.Value; n.Tag == "!!str" {
		if strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") {
			n.Style = yaml.DoubleQuotedStyle
			return nil
		}
		return n.Encode(text)
	}
	flat := n.Kind == yaml.SequenceNode
	for _, child := range n.Content {
		flat = flat && child.Kind == yaml.ScalarNode
		if err := style(child); err != nil {
			return err
		}
	}
	if flat {
		n.Style = yaml.FlowStyle
	}
	return nil
}

package manifest

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// FromSpec makes the manifest of a spec, whose table is YAML front matter, tab-separated rows
// or a Markdown table. If the table is not valid, the error is [Problems], which cite file.
func FromSpec(file string, data []byte) (*Manifest, error) {
	text, err := decodeText(file, data)
	if err != nil {
		return nil, err
	}
	root, err := specTree(file, text)
	if err != nil {
		return nil, pointOutCurlyQuotes(err, text)
	}
	if root.Kind == yaml.MappingNode && !hasKey(root, "manifest_version") {
		root.Content = append(root.Content, cell{text: "manifest_version"}.node(),
			&yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(formatVersion)})
	}
	c := checker{file: file}
	m, err := c.read(root)
	return m, pointOutCurlyQuotes(err, text)
}

// isSpec reports whether a text that is not a valid manifest has a spec's table.
func isSpec(file, text string) bool {
	root, err := specTree(file, text)
	return err == nil && hasKey(root, "name") && hasKey(root, "inputs") && !hasKey(root, "manifest_version")
}

var (
	frontMatterOpen  = regexp.MustCompile(`\A\s*---[ \t]*\n`)
	frontMatterClose = regexp.MustCompile(`(?m)^(---|\.\.\.)[ \t]*$`)
)

// specTree returns the front matter, unless a table further down has more of a manifest's keys.
func specTree(file, text string) (*yaml.Node, error) {
	open := frontMatterOpen.FindString(text)
	if open == "" {
		return tableTree(file, findTable(text))
	}
	end := frontMatterClose.FindStringIndex(text[len(open):])
	if end == nil {
		return nil, Problems{{file, strings.Count(open, "\n"), 1, "", "the front matter has no closing --- line"}}
	}
	root, err := parseYAML(file, text[:len(open)+end[0]])
	if err != nil {
		return nil, err
	}
	known := 0
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		if key := root.Content[i]; isManifestKey(keyName(key.Value)) {
			key.Value = keyName(key.Value)
			known++
		}
	}
	if table := findTable(text); table.knownKeys() > known {
		return tableTree(file, table)
	}
	return root, nil
}

func hasKey(mapping *yaml.Node, key string) bool {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return true
		}
	}
	return false
}

// tableTree makes a mapping of a table. Each value is JSON, except for the name, the version and the description.
func tableTree(file string, t table) (*yaml.Node, error) {
	if t.knownKeys() == 0 {
		return nil, Problems{{file, 1, 1, "", "no spec table: want YAML front matter at the top of the file, tab-separated rows " +
			"or a Markdown table, with name, version, description, inputs, outputs and resources"}}
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Line: t[0].key.line, Column: t[0].key.column}
	var problems Problems
	for _, row := range t {
		key := row.key
		key.text = keyName(key.text)
		node, err := row.value.parse(key.text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			before := row.value.text[:min(max(0, int(syntax.Offset)-1), len(row.value.text))]
			column := row.value.column + utf8.RuneCountInString(before)
			problems = append(problems, Problem{file, row.value.line, column, key.text, "the cell is not valid JSON: " + err.Error()})
		}
		if row.extra != nil {
			problems = append(problems, Problem{file, row.extra.line, row.extra.column, childPath("", key.text),
				`the row has a third cell: inside a value, write | as \| and a tab as \t`})
		}
		root.Content = append(root.Content, key.node(), node)
	}
	return root, problems.asError()
}

func (c cell) node() *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: c.text, Line: c.line, Column: c.column}
}

// parse reads the cell as the value of key.
func (c cell) parse(key string) (*yaml.Node, error) {
	c.text = unquote(c.text)
	if key == "name" || key == "version" || key == "description" || !isManifestKey(key) {
		return c.node(), nil
	}
	return parseJSON(c.text, c.line, c.column)
}

// unquote undoes the quoting of a whole cell: JSON's, or a spreadsheet's, which doubles inner quotes.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	var plain string
	if json.Unmarshal([]byte(text), &plain) == nil {
		return plain
	}
	inner := text[1 : len(text)-1]
	if strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return text
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// keyName returns the key that a table's cell names, whatever its case and emphasis.
func keyName(text string) string { return strings.ToLower(strings.Trim(text, "*_`\": ")) }

func isManifestKey(key string) bool { return rootSchema().Properties[key] != nil }

package manifest

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"go.yaml.in/yaml/v4"
)

// In the schema, a title completes the message "got X, want ...".
//
//go:embed agent.schema.json
var schemaJSON []byte

const schemaURL = "urn:summarizer:agent.schema.json"

// schemas returns the manifest's schema and all its parts, by location.
var schemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schemaJSON))
	compiler := jsonschema.NewCompiler()
	if err := cmp.Or(err, compiler.AddResource(schemaURL, document)); err != nil {
		panic(err) // the schema is embedded
	}
	all := map[string]*jsonschema.Schema{}
	var add func(*jsonschema.Schema)
	add = func(s *jsonschema.Schema) {
		if s == nil || all[s.Location] != nil {
			return
		}
		all[s.Location] = s
		add(s.Ref)
		add(s.Items2020)
		for _, property := range s.Properties {
			add(property)
		}
	}
	add(compiler.MustCompile(schemaURL))
	return all
})

func rootSchema() *jsonschema.Schema { return schemas()[schemaURL+"#"] }

// JSONSchema returns the JSON Schema of agent.yaml.
func JSONSchema() []byte { return slices.Clone(schemaJSON) }

// read returns the manifest in a document, with its defaults filled in, or all its problems.
func (c *checker) read(node *yaml.Node) (*Manifest, error) {
	root := c.build(node, "", 0)
	if c.tooLarge {
		return nil, c.problems.asError()
	}
	document := root.json()
	if fault, ok := errors.AsType[*jsonschema.ValidationError](rootSchema().Validate(document)); ok {
		c.explain(root, fault)
	}
	c.checkRules(root)
	if err := c.problems.asError(); err != nil {
		return nil, err
	}

	m := &Manifest{Capabilities: []string{}, Dependencies: []string{}, Runtime: defaultRuntime}
	text, err := json.Marshal(document)
	if err := cmp.Or(err, json.Unmarshal(text, m)); err != nil {
		return nil, fmt.Errorf("%s: %w", c.file, err)
	}
	c.checkExamples(root, m)
	if c.wantsFitness {
		c.checkFitness(root, m)
	}
	if err := c.problems.asError(); err != nil {
		return nil, err
	}
	return m, nil
}

// explain reports each leaf of the schema library's error at its place in the file.
func (c *checker) explain(root *value, fault *jsonschema.ValidationError) {
	for _, cause := range fault.Causes {
		c.explain(root, cause)
	}
	if len(fault.Causes) > 0 {
		return
	}
	v, schema := root.at(fault.InstanceLocation), schemas()[fault.SchemaURL]
	switch k := fault.ErrorKind.(type) {
	case *kind.Required:
		for _, key := range k.Missing {
			c.report(cmp.Or(v.key, v.node), childPath(v.path, key), "required key is missing")
		}
	case *kind.AdditionalProperties:
		known := slices.Sorted(maps.Keys(schema.Properties))
		for _, member := range v.children {
			if key := member.key; schema.Properties[key.Value] == nil {
				c.report(key, member.path, "unknown key; %s", cmp.Or(keyHint(member, schema), hint(key.Value, known)))
			}
		}
	case *kind.Enum:
		choices := make([]string, len(k.Want))
		for i, choice := range k.Want {
			choices[i] = fmt.Sprint(choice)
		}
		c.report(v.node, v.path, "unknown type %s; %s", v.describe(), hint(v.text(), choices))
	case *kind.Maximum:
		c.report(v.node, v.path, "got %s, want at most %s", v.describe(), k.Want.RatString())
	default:
		c.report(v.node, v.path, "got %s, want %s", v.describe(), schema.Title)
	}
}

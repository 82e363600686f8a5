package manifest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/manifest"
)

const valid = `manifest_version: 1
name: echo
version: 1.2.3-rc.1
description: Says it back.
inputs:
  - {name: text, type: string, required: true}
  - {name: times, type: integer, default: 1}
outputs:
  - {name: lines, type: array, items: {type: string}}
resources: {vcpu: 1, memory_mib: 128, boot_timeout_ms: 500}
`

func parse(t testing.TB, text string) *manifest.Manifest {
	t.Helper()
	m, err := manifest.Parse("f", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return m
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wantProblems checks that err has these lines, or lines that start with them.
func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	got, _ := errors.AsType[manifest.Problems](err)
	ok := len(got) == len(want)
	for i := 0; ok && i < len(want); i++ {
		ok = strings.HasPrefix(got[i].String(), want[i])
	}
	if !ok {
		t.Errorf("got\n%v\nwant\n%s", err, strings.Join(want, "\n"))
	}
}

func TestProblems(t *testing.T) {
	const last = "500}\n"
	for _, tc := range []struct{ old, new, want string }{
		{"description: Says it back.\n", "", "f:1:1: description: required key is missing"},
		{"vcpu: 1, ", "", "f:10:1: resources.vcpu: required key is missing"},
		{"required: true", "requried: true", `f:6:32: inputs[0].requried: unknown key; did you mean "required"?`},
		{last, last + "Capabilities: []", `f:11:1: Capabilities: unknown key; did you mean "capabilities"?`},
		{"500}", "500, gpu: 1}", "f:10:61: resources.gpu: unknown key; want one of boot_timeout_ms, memory_mib, vcpu"},
		{last, last + `"a\nb\e": 1`, `f:11:1: "a\nb\x1b": unknown key`},
		{last, last + "name: again", "f:11:1: name: repeated key, first given on line 2"},
		{"manifest_version: 1", "manifest_version: 2", "f:1:19: manifest_version: got 2, want 1, the only format"},
		{"name: echo", "name: Echo Agent", `f:2:7: name: got "Echo Agent", want up to 63 lower-case`},
		{"name: echo", `name: "echo\n"`, `f:2:7: name: got "echo\n", want`},
		{"1.2.3-rc.1", "1.0", "f:3:10: version: got 1.0, want a semantic version"},
		{"1.2.3-rc.1", "2026-01-05", `f:3:10: version: got "2026-01-05", want a semantic version`},
		{"type: integer", "type: intger", `f:7:25: inputs[1].type: unknown type "intger"; did you mean "integer"?`},
		{"type: integer", "type: int", `f:7:25: inputs[1].type: unknown type "int"; did you mean "integer"?`},
		{"type: integer", "type: float", `f:7:25: inputs[1].type: unknown type "float"; did you mean "number"?`},
		{"{type: string}", "{type: blob}", `f:9:46: outputs[0].items.type: unknown type "blob"; want one of string,`},
		{"name: times", "name: text", `f:7:12: inputs[1].name: duplicate "text", already used by inputs[0].name`},
		{"required: true", "required: yes", `f:6:42: inputs[0].required: got "yes", want true or false`},
		{"memory_mib: 128", "memory_mib: lots", `f:10:34: resources.memory_mib: got "lots", want a positive integer`},
		{"vcpu: 1", "vcpu: 1.5", "f:10:19: resources.vcpu: got 1.5, want a positive integer"},
		{"vcpu: 1", "vcpu: 0", "f:10:19: resources.vcpu: got 0, want a positive integer"},
		{"vcpu: 1", `vcpu: "1"`, `f:10:19: resources.vcpu: got "1", want a positive integer`},
		{"vcpu: 1", "vcpu: .inf", `f:10:19: resources.vcpu: got ".inf", want a positive integer`},
		{"vcpu: 1", "vcpu: 99999999999999999999", "f:10:19: resources.vcpu: got 99999999999999999999, want at most"},
		{"default: 1", "default: one", `f:7:43: inputs[1].default: got "one", want the field's type, integer`},
		{"required: true", "enum: [low, high], default: hihg", `f:6:60: inputs[0].default: "hihg" is not in enum; did you mean "high"?`},
		{"type: array", "type: string", "f:9:33: outputs[0].items: only for type array, and this is string"},
		{last, last + "events: [{name: done}]", `f:11:17: events[0].name: duplicate "done", already used by the server`},
		{last, last + "runtime: {port: 70000}", "f:11:17: runtime.port: got 70000, want at most 65535"},
		{last, last + "runtime: {ready: up}", `f:11:18: runtime.ready: got "up", want a URL path`},
		{last, last + "operations: [{name: b, description: B, path: /, inputs: [], outputs: []}]", `f:11:46: operations[0].path: duplicate "/", already used by the main operation`},
		{last, last + "---\nname: b", "f:11:1: (root): a second YAML document"},
		{"name: echo", "name: echo: x", "f:2:11: (root): not valid YAML"},
		{"Says", "S\xe4ys", "f:4:1: (root): the line is not valid UTF-8"},
		{"default: 1", "default: 1, minimum: 2", "f:7:43: inputs[1].default: got 1, want at least the minimum, 2"},
		{"default: 1", "enum: [1, 5], maximum: 4", "f:7:44: inputs[1].enum[1]: got 5, want at most the maximum, 4"},
		{"default: 1", "minimum: 2, maximum: 1", "f:7:55: inputs[1].maximum: got 1, which is less than the minimum, 2"},
		{"default: 1", "minimum: low", `f:7:43: inputs[1].minimum: got "low", want a number`},
		{"default: 1", "max_length: 1", "f:7:34: inputs[1].max_length: only for type string, and this is integer"},
		{"required: true", "maximum: 1", "f:6:32: inputs[0].maximum: only for type integer or number, and this is string"},
		{"required: true", "max_length: 1, default: éé", "f:6:56: inputs[0].default: got 2 characters, want at most max_length, 1"},
		{"type: array", "type: array, max_items: -1", "f:9:43: outputs[0].max_items: got -1, want an integer of 0 or more"},
		{last, last + "errors: [{status: 200, description: Fine.}]", "f:11:19: errors[0].status: got 200, want an HTTP status from 400 to 599"},
		{"  - {name: times", "\t- {name: times", "f:7:1: (root): not valid YAML: the line is indented with a tab"},
		{"  - {name: times", " - {name: times", "f:7:2: (root): not valid YAML: check the line's indent"},
		{"description: Says", "  description: Says", "f:4:14: (root): not valid YAML: check the line's indent"},
		{last, last + "runtime:\nport: 80", "f:11:9: runtime: got nothing|f:12:1: port: unknown key; it belongs under runtime, so indent it further"},
		{last, last + "runtime:\n  port: 80\n  capabilities: []", "f:13:3: runtime.capabilities: unknown key; it belongs further out"},
		{"Says it back.", "Says: it back.", "f:4:18: (root): not valid YAML: a text with a colon in it must be in quotes"},
		{"default: 1", "description: once, or more", "f:7:53: inputs[1].or more: unknown key; a text with a comma in it must be in quotes"},
		{"type: array", "type: array, min_items: 1", "f:9:32: outputs[0].min_items: unknown key; there is no such bound"},
		{"type: integer", "type: “integer”", `f:7:25: inputs[1].type: unknown type "“integer”"; did you mean "integer"? (the line has a curly quote`},
		{"Says it back.", "“Says: it back.”", "f:4:19: (root): not valid YAML: mapping values are not allowed in this context (the line has a curly quote"},
		{valid, "---\n" + strings.TrimPrefix(valid, "manifest_version: 1\n") + "---\n# Echo\n", "f:1:1: (root): this is a spec, not a manifest: make agent.yaml from it with `summarizer manifest generate"},
		{valid, "name\techo\ninputs\t[]\n", "f:1:1: (root): this is a spec"},
		{"manifest_version: 1\n", "", "f:1:1: manifest_version: required key is missing"},
		{valid, "", "f:1:1: (root): the document is empty"},
		{valid, "- a", "f:1:1: (root): got a list, want an agent manifest"},
		{last, last + strings.Repeat("#", 1<<20), "f:1:1: (root): the file is over the limit"},
	} {
		_, err := manifest.Parse("f", []byte(strings.Replace(valid, tc.old, tc.new, 1)))
		wantProblems(t, err, strings.Split(tc.want, "|")...)
	}
}

func TestWarnings(t *testing.T) {
	for _, tc := range []struct{ old, new, want string }{
		{"inputs:", "capabilities: [stateless, stateful, gpu, streaming]\ninputs:", ""},
		{"inputs:", "capabilities: [gpu, statless]\ninputs:", `capabilities[1]: "statless" is not a known capability; did you mean "stateless"?`},
		{"inputs:", "capabilities: [Streaming]\ninputs:", `capabilities[0]: "Streaming" is not a known capability; did you mean "streaming"?`},
		{"required: true", "enum: [a, “b”]", `"enum: [a, “b”]" has a curly quote, which becomes part of the value: type " in its place`},
		{"required: true", "default: ‘a’, description: A “word”", `"default: ‘a’" has a curly quote, which becomes part of the value: type " in its place`},
		{"128", "134217728", "resources.memory_mib: 134217728 looks like another unit: it counts MiB, not bytes or KiB"},
		{"vcpu: 1", "vcpu: 500", "resources.vcpu: 500 looks like another unit: it counts whole CPUs, not millicores or MHz"},
		{"500", "5", "resources.boot_timeout_ms: 5 looks like another unit: it counts milliseconds"},
	} {
		if got := strings.Join(parse(t, strings.Replace(valid, tc.old, tc.new, 1)).Warnings(), "\n"); got != tc.want {
			t.Errorf("%q gives %q, want %q", tc.new, got, tc.want)
		}
	}
}

func TestEveryProblemAtOnce(t *testing.T) {
	text := strings.NewReplacer("version: 1.2", "version: v1.2", "name: times", "name: text", "memory_mib", "memory_mb").Replace(valid)
	_, err := manifest.Parse("f", []byte(text+"name: b\n"))
	wantProblems(t, err, "f:3:10: version", "f:7:12: inputs[1].name", "f:10:1: resources.memory_mib: required",
		`f:10:22: resources.memory_mb: unknown key; did you mean "memory_mib"?`, "f:11:1: name: repeated")
}

func TestEndlessAliasesAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, text := range []string{bomb, "a: &a [*a]"} {
		if _, err := manifest.Parse("f", []byte(text)); err == nil || strings.Count(err.Error(), "\n") > 0 {
			t.Errorf("got %.200v, want one problem", err)
		}
	}
}

// savedForms returns a file as editors and Windows save it.
func savedForms(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := "\xff\xfe"
	for _, r := range crlf {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	return map[string]string{
		"BOM and CRLF":    "\ufeff" + crlf,
		"UTF-16":          utf16,
		"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"),
		"blank lines":     "\n\n" + strings.ReplaceAll(text, "\n", "\n\n"),
		"no-break spaces": strings.ReplaceAll(text, " ", "\u00a0"),
		"a code fence":    "```yaml\n" + strings.TrimSuffix(text, "\n") + "\n```\n",
		"no final LF":     strings.TrimSpace(text),
	}
}

func TestSavedFormsAndDefaults(t *testing.T) {
	want := parse(t, valid)
	if want.Runtime != (manifest.Runtime{Port: 8080, Invoke: "/", Health: "/healthz", Ready: "/readyz"}) {
		t.Errorf("the default runtime is %+v", want.Runtime)
	}
	forms := savedForms(valid)
	forms["aliases and a whole float"] = strings.NewReplacer("default: 1", "default: &one 1", "vcpu: 1", "vcpu: *one", "128", "128.0").Replace(valid)
	for name, text := range forms {
		if got := parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

// The files in testdata/v1 are what users of format 1 have stored. They never change.
func TestFormatOneStillOpens(t *testing.T) {
	stored := read(t, "testdata/v1/agent.yaml")
	for name, m := range map[string]*manifest.Manifest{
		"agent.yaml": parse(t, stored),
		"spec.md":    fromSpec(t, read(t, "testdata/v1/spec.md")),
	} {
		if got, _ := m.YAML(); string(got) != stored {
			t.Errorf("%s now gives:\n%s", name, got)
		}
	}
}

// roundTrip checks that a parser either cites a place for each problem, or gives a manifest that reads back the same.
func roundTrip(t *testing.T, m *manifest.Manifest, err error) {
	if err != nil {
		problems, ok := errors.AsType[manifest.Problems](err)
		for _, p := range problems {
			ok = ok && p.Line > 0 && p.Column > 0 && !strings.Contains(p.String(), "\n")
		}
		if !ok {
			t.Fatalf("a problem without a place, or on several lines: %q", err)
		}
		return
	}
	text, err := m.YAML()
	if err != nil {
		t.Fatal(err)
	}
	again := parse(t, string(text))
	if rewritten, _ := again.YAML(); string(rewritten) != string(text) || again.Description != m.Description {
		t.Fatalf("wrote\n%s\nthen\n%s", text, rewritten)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(valid)
	f.Add(valid + "examples: [{request: {text: a}, response: {lines: [a]}}]")
	f.Add("a: &a {? [b] : *a, <<: !!binary x}")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := manifest.Validate("f", []byte(text))
		roundTrip(t, m, err)
	})
}

func TestExamplesAreHeldToTheirFields(t *testing.T) {
	for example, want := range map[string]string{
		`{request: {text: 7}, response: {}}`:                  "f:11:29: examples[0].request.text: got 7, want the field's type, string",
		`{request: {text: a, tiems: 2}, response: {}}`:        `f:11:39: examples[0].request.tiems: unknown field; did you mean "times"?`,
		`{request: {text: null}, response: {}}`:               `f:11:22: examples[0].request: the required field "text" is missing`,
		`{request: {text: a}, response: {lines: [a, false]}}`: "f:11:55: examples[0].response.lines[1]: got false, want the field's type, string",
		`{request: {text: a}}`:                                "f:11:12: examples[0].response: required key is missing",
	} {
		_, err := manifest.Parse("f", []byte(valid+"examples: ["+example+"]"))
		wantProblems(t, err, want)
	}
	parse(t, valid+"examples: [{request: {text: a, times: null}, response: {}}]")
}

// The first release took these manifests, so they open. They are not valid.
func TestValidateRefusesWhatOnlyOpens(t *testing.T) {
	for _, tc := range []struct{ old, new, want string }{
		{"memory_mib: 128", "memory_mib: 8", "f:10:34: resources.memory_mib: got 8, which is too small to boot"},
		{"integer, default: 1", "array, items: {type: integer}, default: [1, two]", `f:7:69: inputs[1].default[1]: got "two"`},
		{"integer, default: 1", "object, fields: [{name: a, type: boolean}], default: {a: 1}", "f:7:82: inputs[1].default.a: got 1"},
		{"integer, default: 1", "object, values: {type: string, enum: [x]}, default: {a: y}", `f:7:81: inputs[1].default.a: "y" is not in enum`},
	} {
		text := strings.Replace(valid, tc.old, tc.new, 1)
		parse(t, text)
		_, err := manifest.Validate("f", []byte(text))
		wantProblems(t, err, tc.want)
	}
}

func TestWrittenValuesAreTheSameInYAML11(t *testing.T) {
	for value, want := range map[string]string{
		`"="`: `"="`, `"<<"`: `"<<"`, `"1_0.5"`: `"1_0.5"`, `"0b1"`: `"0b1"`, `"1:30"`: `"1:30"`, `"on"`: `"on"`,
		`"2026-1-5 1:00:00 -5"`: `"2026-1-5 1:00:00 -5"`, `1e21`: `1.0e+21`, `1e-7`: `1.0e-7`, `"1.0.0"`: `1.0.0`, `true`: `true`,
	} {
		text, err := parse(t, strings.Replace(valid, "integer, default: 1", "array, default: ["+value+"]", 1)).YAML()
		if err != nil || !strings.Contains(string(text), "default: ["+want+"]") {
			t.Errorf("%s should be written as %s (error %v):\n%s", value, want, err, text)
		}
	}
}

func TestSchemasAllowNullForOptionalInputs(t *testing.T) {
	op := parse(t, strings.Replace(valid, "default: 1", "enum: [1, 2]", 1)).AllOperations()[0]
	got, _ := json.Marshal(op.InputSchema().Properties)
	if want := `{"text":{"type":"string"},"times":{"type":["integer","null"],"enum":[1,2,null]}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCheckAnswer(t *testing.T) {
	op := parse(t, valid+"examples: [{request: {text: a}, response: {lines: [a]}}]").AllOperations()[0]
	for answer, want := range map[string]string{
		`{"more":1, "lines":["\u0061"]}`: "",
		`{"lines":["b"]}`:                `response.lines.0: got "b", want "a"`,
		`{"lines":["a","a"]}`:            "response.lines: got 2 items, want 1",
		`{"lines":"a"}`:                  `response.lines: got "a", want the field's type, array`,
		`{}`:                             `response: the required field "lines" is missing`,
		`{"lines":["a"]`:                 `the answer is not a JSON object: "{\"lines\":[\"a\"]"`,
	} {
		if got := strings.Join(op.CheckAnswer(op.Examples[0], []byte(answer)), "; "); got != want {
			t.Errorf("%s: got %q, want %q", answer, got, want)
		}
	}
}

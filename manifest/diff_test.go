package manifest_test

import (
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/manifest"
)

const withOperation = valid + `runtime: {invoke: /say}
operations:
  - name: sort
    description: Sorts.
    path: /sort
    inputs: [{name: by, type: object, fields: [{name: order, type: string, enum: [up, down]}]}]
    outputs: [{name: state, type: string, enum: [done, empty]}]
    events: [{name: step, fields: [{name: n, type: integer}]}]
`

// Each edit is judged both ways, since a change that is harmless often breaks clients when it is undone.
func TestDiff(t *testing.T) {
	for _, tc := range []struct{ old, new, forward, back string }{
		{"1.2.3-rc.1", "2.0.0", "harmless version", "harmless version"},
		{"  - {name: times, type: integer, default: 1}\n", "", "breaking say.inputs.times", "harmless say.inputs.times"},
		{"  - {name: text, type: string, required: true}\n", "", "breaking say.inputs.text", "breaking say.inputs.text"},
		{"default: 1", "default: 1, required: true", "breaking say.inputs.times", "harmless say.inputs.times"},
		{"default: 1", "default: 2", "harmless say.inputs.times", "harmless say.inputs.times"},
		{"type: integer", "type: number", "harmless say.inputs.times", "breaking say.inputs.times"},
		{"items: {type: string}", "items: {type: integer}", "breaking say.outputs.lines[]", "breaking say.outputs.lines[]"},
		{"type: array", "type: array, required: false", "breaking say.outputs.lines", "harmless say.outputs.lines"},
		{"[up, down]", "[up]", "breaking sort.inputs.by.order", "harmless sort.inputs.by.order"},
		{", enum: [up, down]", "", "harmless sort.inputs.by.order", "breaking sort.inputs.by.order"},
		{"[done, empty]", "[done, empty, failed]", "breaking sort.outputs.state", "harmless sort.outputs.state"},
		{"[done, empty]", "[empty, done]", "", ""},
		{"default: 1", "default: 1, minimum: 0", "breaking say.inputs.times", "harmless say.inputs.times"},
		{"default: 1", "default: 1, maximum: 9", "breaking say.inputs.times", "harmless say.inputs.times"},
		{"required: true", "required: true, max_length: 9", "breaking say.inputs.text", "harmless say.inputs.text"},
		{"type: array", "type: array, max_items: 9", "harmless say.outputs.lines", "breaking say.outputs.lines"},
		{"path: /sort", "path: /sort\n    errors: [{status: 404, description: none}]", "harmless sort", "harmless sort"},
		{"path: /sort", "path: /v2/sort", "breaking sort.path", "breaking sort.path"},
		{"invoke: /say", "invoke: /", "breaking say.path", "harmless echo.path"},
		{"invoke: /say", "invoke: /say, timeout_ms: 100", "breaking runtime.timeout_ms", "harmless runtime.timeout_ms"},
		{"invoke: /say", "invoke: /say, timeout_ms: 30000", "", ""},
		{"{name: step,", "{name: more}, {name: step,", "harmless sort.events.more", "breaking sort.events.more"},
		{"name: n, type: integer", "name: n, type: number", "breaking sort.events.step.n", "harmless sort.events.step.n"},
		{"invoke: /say", "invoke: /speak", "breaking say.path", "breaking speak.path"},
		{"/say}", "/say, port: 81}", "breaking runtime.port", "breaking runtime.port"},
		{"/say}", "/say}\ncapabilities: [streaming]", "harmless capabilities", "breaking capabilities"},
		{withOperation[strings.Index(withOperation, "operations"):], "", "breaking sort", "harmless sort"},
	} {
		before, after := parse(t, withOperation), parse(t, strings.Replace(withOperation, tc.old, tc.new, 1))
		if forward, back := verdicts(manifest.Diff(before, after)), verdicts(manifest.Diff(after, before)); forward != tc.forward || back != tc.back {
			t.Errorf("%q to %q gives %q and %q, want %q and %q", tc.old, tc.new, forward, back, tc.forward, tc.back)
		}
	}
}

func verdicts(changes []manifest.Change) string {
	var lines []string
	for _, change := range changes {
		verdict := "harmless "
		if change.Breaking {
			verdict = "breaking "
		}
		lines = append(lines, verdict+change.Path)
	}
	return strings.Join(lines, "; ")
}

func TestThisReleaseBreaksNoClientOfTheFirst(t *testing.T) {
	for _, change := range manifest.Diff(parse(t, read(t, "testdata/v1/agent.yaml")), parse(t, read(t, "../agent.yaml"))) {
		// CHANGELOG.md has the upgrade step for this one change.
		if change.Breaking && change.Message != `the enum gained "TEMPLATE_KEY_MISSING"` {
			t.Errorf("%s: %s", change.Path, change.Message)
		}
	}
}

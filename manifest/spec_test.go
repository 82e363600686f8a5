package manifest_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// rows is the table of another agent's spec.
var rows = [][2]string{
	{"name", "tide-table"},
	{"version", "0.3.0"},
	{"description", `Predicts tides: high | low, "to the minute".`},
	{"inputs", `[{"name":"port","type":"string","description":"UN\/LOCODE, é|ü","required":true},{"name":"days","type":"integer","default":7}]`},
	{"outputs", `[{"name":"tides","type":"array"},{"name":"no","type":"string","enum":["no","1.0","null","a, b"]}]`},
	{"capabilities", `["stateless"]`},
	{"dependencies", `["numpy>=2"]`},
	{"resources", `{"vcpu":2,"memory_mib":256,"boot_timeout_ms":900}`},
}

const prose = "\nInputs\n\n| name | type | description |\n|---|---|---|\n| port | string | A port |\n\nname\tthe first word of this line is no key\n"

func table(format string, cell func(string) string) (text string) {
	for _, row := range rows {
		text += fmt.Sprintf(format, row[0], cell(row[1]))
	}
	return text
}

func piped(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) }

var tabbed = "tide-table\n\n" + table("%s\t%s\n", strings.Clone)

func specForms() map[string]string {
	yamlValue := func(cell string) string {
		if json.Valid([]byte(cell)) {
			return cell
		}
		return "'" + cell + "'"
	}
	spreadsheet := func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
	var keys, values string
	for _, row := range rows {
		keys, values = keys+"| "+row[0]+" ", values+"| "+piped(row[1])+" "
	}
	return map[string]string{
		"tabs":                     tabbed + prose,
		"tabs from a spreadsheet":  "Spec\t\t\n\t\t\nKey\tValue\t\n" + table("%s\t%s\t\n", spreadsheet),
		"tabs after every line":    strings.ReplaceAll(tabbed+"\nOverview\n", "\n", "\t\n"),
		"tabs turned into spaces":  table("%-14s%s\n", strings.Clone),
		"one tab typed as a space": strings.Replace(tabbed, "resources\t", "resources ", 1),
		"front matter":             "---\n" + table("%s: %s\n", yamlValue) + "---\n" + prose,
		"Markdown":                 "# Tides\n\n| Field | Value |\n|:--|---|\n" + table("| %s | %s |\n", piped) + prose,
		"Markdown, dressed up":     "---\ntitle: Tides\n---\n| | |\n|-|-|\n" + strings.Replace(table("**%s** | `%s`\n", piped), "name", "Name", 1),
		"Markdown, with no header": strings.Replace(table("| %s | %s |\n", piped), "\n", "\n|---|---|\n", 1),
		"Markdown, keys across":    keys + "|\n" + strings.Repeat("|---", len(rows)) + "|\n" + values + "|\n",
	}
}

func fromSpec(t testing.TB, text string) *manifest.Manifest {
	t.Helper()
	m, err := manifest.FromSpec("f", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return m
}

func TestEveryFormGivesTheSameManifest(t *testing.T) {
	want := fromSpec(t, tabbed)
	if want.Description != rows[2][1] || want.Inputs[0].Description != "UN/LOCODE, é|ü" || want.Resources.MemoryMiB != 256 {
		t.Fatalf("got %+v", want)
	}
	text, _ := want.YAML()
	if !reflect.DeepEqual(parse(t, string(text)), want) || strings.Contains(string(text), "name: no\n") {
		t.Errorf("this does not read back the same in every YAML version:\n%s", text)
	}
	for form, spec := range specForms() {
		saved := savedForms(spec)
		saved["as it is"] = spec
		for how, spec := range saved {
			if got := fromSpec(t, spec); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: got %+v, want %+v", form, how, got, want)
			}
		}
	}
}

func TestSpecProblems(t *testing.T) {
	forms := specForms()
	for _, tc := range []struct{ spec, old, new, want string }{
		{tabbed, `"integer"`, `"integre"`, `f:6:111: inputs[1].type: unknown type "integre"`},
		{tabbed, `"vcpu":2,`, `"vcpu":2,,`, "f:10:21: resources: the cell is not valid JSON"},
		{tabbed, `"vcpu":2,`, `"vcpu":2,"vcpu":1,`, "f:10:21: resources.vcpu: repeated key"},
		{tabbed, "capabilities", "capabilites", `f:8:1: capabilites: unknown key; did you mean "capabilities"?`},
		{tabbed, "version\t0.3.0\n", "", "f:3:1: version: required key is missing"},
		{tabbed, "0.3.0\n", "0.3.0\nversion\t0.4.0\n", "f:5:1: version: repeated key"},
		{forms["Markdown"], `high \| low`, "high | low", "f:7:40: description: the row has a third cell"},
		{forms["front matter"], "0.3.0", "three", `f:3:10: version: got "three"`},
		{"---\nname: a\n", "", "", "f:1:1: (root): the front matter has no closing"},
		{"Only prose.\n", "", "", "f:1:1: (root): no spec table"},
	} {
		_, err := manifest.FromSpec("f", []byte(strings.Replace(tc.spec, tc.old, tc.new, 1)))
		wantProblems(t, err, tc.want)
	}
}

func FuzzFromSpec(f *testing.F) {
	for _, spec := range specForms() {
		f.Add(spec)
	}
	f.Add(strings.Replace(tabbed, rows[2][1], `" a\n# b: \u0000\u2028\ud83c\udf0a "`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := manifest.FromSpec("f", []byte(text))
		roundTrip(t, m, err)
	})
}

func ExampleFromSpec() {
	m, err := manifest.FromSpec("spec.md", []byte(`
| name        | echo |
| version     | 1.0.0 |
| description | Says it back. |
| inputs      | [{"name": "text", "type": "string", "required": true}] |
| outputs     | [{"name": "text", "type": "string"}] |
| resources   | {"vcpu": 2, "memory_mib": 256, "boot_timeout_ms": 500} |
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	config, _ := m.OpsConfig()
	fmt.Printf("%s", config)
	// Output:
	// {
	//   "NanosVersion": "0.1.55",
	//   "Env": {
	//     "ADDR": "0.0.0.0:8080",
	//     "GOMEMLIMIT": "84MiB"
	//   },
	//   "ManifestPassthrough": {
	//     "readonly_rootfs": "true"
	//   },
	//   "RunConfig": {
	//     "CPUs": 2,
	//     "Memory": "256M",
	//     "Ports": [
	//       "8080"
	//     ]
	//   }
	// }
}

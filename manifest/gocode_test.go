package manifest_test

import (
	"bufio"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// serveEveryType generates, compiles and starts the agent in testdata/everytype.
func serveEveryType(t *testing.T) (m *manifest.Manifest, url string) {
	m, err := manifest.FromSpec("spec.md", []byte(read(t, "testdata/everytype/spec.md")))
	if err != nil {
		t.Fatal(err)
	}
	code, err := m.Go("main")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	generated, overlay, program := filepath.Join(dir, "agent.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "agent")
	os.WriteFile(generated, code, 0o644)
	os.WriteFile(overlay, []byte(`{"Replace":{"testdata/everytype/agent.go":`+testkit.JSON(generated)+`}}`), 0o644)
	if log, err := exec.Command("go", "build", "-overlay", overlay, "-o", program, "./testdata/everytype").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, log)
	}
	agent := exec.CommandContext(t.Context(), program)
	agent.Env = []string{"ADDR=127.0.0.1:0"}
	log, _ := agent.StderrPipe()
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { agent.Wait() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	return m, strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
}

func TestGeneratedAgent(t *testing.T) {
	m, url := serveEveryType(t)
	const defaults = `"options":"fastfalse [x] 2 5"`
	for _, tc := range []struct {
		path, request string
		status        int
		want          string
	}{
		{"/echo", `{"text":"日本語"}`, 200, `{"text":"日本語","rows":[],` + defaults + `}`},
		{"/echo", `{"text":"","numbers":[-1.5,2e3],"grid":[[1,2.0],[]],"rows":[{"on":true},{"on":false}]}`, 200,
			`{"text":"","numbers":[-1.5,2000],"grid":[[1,2],[]],"rows":[{"on":true},{"on":false}],` + defaults + `,"size":{"area":0}}`},
		{"/echo", `{"text":"","tables":{"b":{"":[true]},"c":null,"a":{}},"anything":{"z":[1,` + "\n" + `{}],"n":null},"list":[1.0,{"b":"\u0060","a":null}]}`, 200,
			`{"text":"","rows":[],"tables":{"a":{},"b":{"":[true]}},"anything":{"n":null,"z":[1,{}]},"list":[1.0,{"b":"\u0060","a":null}],` + defaults + `}`},
		{"/echo", `{"text":"","options":{"mode":"日本","tags":[],"box":{"height":1}}}`, 200, `{"text":"","rows":[],"options":"日本true [] 0 1"}`},
		{"/names", `{"a_b":1,"a-b":2,"has_a_b":3,"_":4,"_1":5,"type":6,"other":7}`, 200, `{"values":[1,2,3,4,5,6],"warning":"mine; the unknown field \"other\" was ignored"}`},
		{"/empty", `{}`, 200, `{}`},

		{"/echo", `{"text":"no"}`, 409, `text: the text is "no"`},
		{"/echo", `{"text":"four"}`, 422, "text: want at most 3 characters"},
		{"/echo", `{"text":"","numbers":[0,-2]}`, 422, "numbers[1]: want at least -1.5"},
		{"/echo", `{"text":"","numbers":[0,0,0,0]}`, 422, "numbers: want at most 3 items"},
		{"/echo", `{"text":"","numbers":[null]}`, 422, "numbers[0]: got null, want a number"},
		{"/echo", `{"text":"","grid":[[1],[2,3]]}`, 422, "grid[1][1]: want one of 1, 2"},
		{"/echo", `{"text":"","rows":[{}]}`, 422, "rows[0].on: required, but missing"},
		{"/echo", `{"text":"","tables":{"a":{"b":[1]}}}`, 422, "tables.a.b[0]: got a number, want a boolean"},
		{"/echo", `{"text":"","list":[1,{"b":"x"}]}`, 422, "list: want one of [], [1,{\"a\":null,\"b\":\"`\"}]"},
		{"/echo", `{"text":"","options":{"mode":"FAST"}}`, 422, "options.mode: want one of \"fast\", \"a `b`\", \"日本\", \"\""},
		{"/echo", `{"text":"","grid":[[]` + strings.Repeat(",[]", 600_000) + `]}`, 422, "grid: the request has more items than the agent has memory for: send fewer"},
	} {
		got := testkit.Want(t, url, tc.status, testkit.Post(tc.path, tc.request)).Body
		if tc.status != 200 {
			got = gjson.Get(got, "error").Str
		}
		if got != tc.want {
			t.Errorf("%.200s\ngives %s\nwant  %s", tc.request, got, tc.want)
		}
	}
	if got := testkit.Want(t, url, 200, testkit.Post("/", "abc", "Content-Type: text/plain")).Body; !strings.Contains(got, defaults) {
		t.Errorf("a plain text gives %s, want the defaults", got)
	}

	for path, render := range map[string]func() ([]byte, error){"/agent.yaml": m.YAML, "/openapi.json": m.OpenAPI} {
		if want, _ := render(); testkit.Want(t, url, 200, testkit.Get(path)).Body != string(want) {
			t.Errorf("%s is not the spec's", path)
		}
	}
	paths := gjson.Get(testkit.Want(t, url, 200, testkit.Get("/openapi.json")).Body, "paths").Map()
	for path, item := range paths {
		if item.Get("get").Exists() {
			testkit.Want(t, url, 200, testkit.Get(path))
		}
	}
	if got := paths["/echo"].Get("post.responses.409.description").Str; got != "the text is \"no\"\n\nA second conflict." {
		t.Errorf("OpenAPI describes status 409 as %q", got)
	}
	for _, check := range (verify.Agent{URL: url, Manifest: m}).Checks() {
		if err := check.Run(t.Context()); err != nil {
			t.Errorf("%s: %v", check.Name, err)
		}
	}
}

func TestGoRefusesWhatTheServerCannotHonour(t *testing.T) {
	for _, tc := range []struct{ old, new, want string }{
		{"inputs:", "runtime: {health: /metrics}\ninputs:", "its own route at /metrics"},
		{"inputs:", "runtime: {invoke: /a//b}\ninputs:", "would read it as /a/b"},
		{"name: lines", "name: warning", "must be a string with required: false"},
		{"type: integer, default: 1", "type: array, items: {type: integer}, default: [one]", "default[0]"},
	} {
		if _, err := parse(t, strings.Replace(valid, tc.old, tc.new, 1)).Go("main"); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q gives %v, want %q", tc.new, err, tc.want)
		}
	}
}

func TestNoGeneratedNameCanBeMistaken(t *testing.T) {
	code, err := parse(t, strings.NewReplacer("required: true", "enum: [A+, A, B]",
		"inputs:", "errors: [{status: 400, description: too few}, {status: 400, description: too many}]\ninputs:").Replace(valid)).Go("main")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"TextA": false, `TextB = "B"`: true, "BadRequest": false, "TooFew =": true, "TooMany =": true} {
		if strings.Contains(string(code), name) != want {
			t.Errorf("whether the code has %s: want %v", name, want)
		}
	}
}

// FuzzTextStaysText holds that no text of a spec adds code to the generated file, or breaks it.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"a\nfunc init() {}", "` + x + `", "*/ \"\r\x00\ufeff\u2028", "+build ignore", "%s %[1]d", "ǅ ß ٣"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted := testkit.JSON("x " + text)
		m, err := manifest.Parse("f", []byte(strings.NewReplacer("Says it back.", quoted+"\nerrors: [{status: 400, description: "+quoted+"}]",
			"required: true", "description: "+testkit.JSON(text)+", default: "+quoted+", enum: ["+quoted+"]").Replace(valid)))
		if err != nil {
			return
		}
		code, err := m.Go("main")
		if err != nil {
			t.Fatal(err)
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", code, 0)
		functions := 0
		for _, declaration := range file.Decls {
			if _, isFunction := declaration.(*ast.FuncDecl); isFunction {
				functions++
			}
		}
		if functions != 4 || len(file.Decls) != 11 || strings.Contains(string(code), "\n//go:build") {
			t.Errorf("%q gives %d declarations:\n%s", text, len(file.Decls), code)
		}
	})
}

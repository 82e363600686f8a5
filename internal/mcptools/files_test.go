package mcptools

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A client is a session with the tools of one root, which is the working folder.
type client struct {
	*testing.T
	session *mcp.ClientSession
}

func connect(t *testing.T) client {
	t.Chdir(t.TempDir())
	m, parseErr := manifest.Parse("m", agent.Manifest())
	allowed, rootErr := roots.Open([]string{"."})
	if parseErr != nil || rootErr != nil {
		t.Fatal(parseErr, rootErr)
	}
	near, far := mcp.NewInMemoryTransports()
	go Local(m, allowed).Run(t.Context(), far)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "t"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client{t, session}
}

func (c client) write(name, text string) {
	os.MkdirAll(filepath.Dir(name), 0o755)
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		c.Fatal(err)
	}
}

// call returns a tool's answer, or {"error": message}.
func (c client) call(tool, arguments string, values ...any) gjson.Result {
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		c.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = fmt.Sprintf(`{"error":%q}`, text)
	}
	return gjson.Parse(text)
}

func TestAFileThatChangesComesOrGoesIsNoticed(t *testing.T) {
	c := connect(t)
	expect := func(want string) {
		if got := c.call("ask_files", `{"query":"ferry"}`).Get("passages.#.text").Raw; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	c.write("a.txt", "The ferry costs 4.")
	expect(`["The ferry costs 4."]`)
	before, _ := os.Stat("a.txt")
	c.write("a.txt", "The ferry costs 5.")
	os.Chtimes("a.txt", before.ModTime(), before.ModTime()) // Neither its size nor its time shows the change.
	expect(`["The ferry costs 5."]`)
	c.write("b.txt", "The ferry costs 6.")
	expect(`["The ferry costs 5.","The ferry costs 6."]`)
	os.Remove("a.txt")
	expect(`["The ferry costs 6."]`)
}

func TestAFolderIsListedInParts(t *testing.T) {
	c := connect(t)
	for i := range 200 {
		c.write(fmt.Sprintf("%03d.md", i), fmt.Sprintf("# Berth %d\n\nIt is free.", i))
	}
	c.write("050.go", "package main")
	c.write(".hidden/a.md", "# Secret\n\nIt is free.")
	first := c.call("list_files", "{}")
	second := c.call("list_files", `{"offset":%d}`, first.Get("next_offset").Int())
	if first.Get("files.#").Int() != 100 || first.Get("skipped_count").Int() != 1 || first.Get("files.0.words").Int() != 5 {
		t.Errorf("the first part is %s", first)
	}
	if second.Get("files.#").Int() != 100 || second.Get("files.0.title").Str != "Berth 100" || second.Get("next_offset").Exists() {
		t.Errorf("the second part is %s", second)
	}
}

func TestALongTextIsReadInParts(t *testing.T) {
	c := connect(t)
	text := strings.Repeat("Le ferry part à l'été.\n\n", 2000) + strings.Repeat("é", 20_000)
	c.write("a.txt", text)
	var whole string
	for offset, hasMore := int64(0), true; hasMore; {
		part := c.call("read_file", `{"path":"a.txt","offset":%d}`, offset)
		if chars := utf8.RuneCountInString(part.Get("text").Str); chars == 0 || chars > maxToolChars {
			t.Fatalf("at %d there are %d characters: %.200s", offset, chars, part)
		}
		whole, offset, hasMore = whole+part.Get("text").Str, part.Get("next_offset").Int(), part.Get("next_offset").Exists()
	}
	if whole != text {
		t.Errorf("the parts have %d bytes, and the text %d", len(whole), len(text))
	}
}

func TestReadingStaysInsideTheRoots(t *testing.T) {
	c := connect(t)
	c.write(".env", "secret")
	c.write("../outside.txt", "secret")
	c.write("a.md", "# Fares\n\nIt is free.")
	os.Symlink("../outside.txt", "link.txt")
	for _, path := range []string{".env", "../outside.txt", "link.txt", ".."} {
		for _, got := range []gjson.Result{c.call("read_file", `{"path":%q}`, path), c.call("list_files", `{"paths":[%q]}`, path)} {
			if !got.Get("error").Exists() {
				t.Errorf("%s gives %s", path, got)
			}
		}
	}
	for arguments, want := range map[string]string{
		`"outline":true`:          `{"sections":[{"text":"Fares","level":1,"words":3,"line":1}]}`,
		`"outline":true,"page":1`: "only one of",
		`"offset":99`:             "offset must be at most 18",
		`"offset":-1`:             "offset: want at least 0",
	} {
		if got := c.call("read_file", `{"path":"a.md",%s}`, arguments); !strings.Contains(got.Raw, want) {
			t.Errorf("%s gives %s, want %s", arguments, got, want)
		}
	}
}

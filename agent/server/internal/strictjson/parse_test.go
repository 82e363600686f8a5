package strictjson

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// strict is encoding/json's opinion of valid JSON: whether it repeats a key or nests too deep.
func strict(d *json.Decoder, depth int) bool {
	token, _ := d.Token()
	open, nested := token.(json.Delim)
	if !nested {
		return true
	}
	seen := map[json.Token]bool{}
	for d.More() {
		if open == '{' {
			key, _ := d.Token()
			if seen[key] {
				return false
			}
			seen[key] = true
		}
		if !strict(d, depth+1) {
			return false
		}
	}
	d.Token()
	return depth < maxDepth
}

// FuzzParseObject holds the parser to encoding/json.
func FuzzParseObject(f *testing.F) {
	for _, seed := range []string{
		`{"text":"caf\u00E9\n\/", "n":7.5e1 ,"b":true,"c":null}`, `{"a":{"b":1,"\u0062":2}}`, `{"a":"\\\"\ud83d\ude00\\ud83d"}`,
		`{"a":"\ud83d`, `"a":`, `}{`, `{"a":"\x"}`, `{"a":"\u12g4"}`, "{\"a\":\"\x1f\"}", `{"a":[":",{"a":1}],"b":"\`, `{"document":"---\na: 1\n---\nx","db_md":"","summary":""}`,
		`{"source":"s","session":{"key":"k","locators":[{"type":"t"}]},"verdict":{"state":"open","reason":"","cues":[""]},"aliases":{"a":"b"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if !utf8.ValidString(body) {
			return
		}
		root, err := ParseObject(body)
		decoder := json.NewDecoder(strings.NewReader(body))
		decoder.UseNumber()
		var members map[string]json.RawMessage
		want := json.Unmarshal([]byte(body), &members) == nil && members != nil && strict(decoder, 0)
		// encoding/json turns a lone surrogate into U+FFFD.
		if (err == nil) != want && !(want && strings.Contains(err.Error(), "surrogate") && strings.Contains(strings.ToLower(body), `\ud`)) {
			t.Fatalf("ParseObject(%q) gives error %v, want valid = %v", body, err, want)
		}
		if err != nil {
			return
		}
		for name, value := range Members(root) {
			var want string
			if value.Type == gjson.String && (json.Unmarshal(members[name], &want) != nil || value.Str != want) {
				t.Errorf("%q in %q is %q, want %q", name, body, value.Str, want)
			}
			delete(members, name)
		}
		if len(members) > 0 {
			t.Errorf("Members(%q) left out %v", body, members)
		}
	})
}

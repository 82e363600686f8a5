package agent

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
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

// FuzzRequest holds the decoder to encoding/json, and every operation to answering in JSON.
func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		story(`,"max_words":7,"explain":true,"language":"de"`), `{"a":{"b":1,"\u0062":2}}`, `{"a":"\\\"\ud83d\ude00\\ud83d"}`,
		`{"a":"\ud83d`, `"a":`, `}{`, `{"a":[":",{"a":1}],"b":"\`, `{"document":"---\na: 1\n---\nx","db_md":"","summary":""}`,
		`{"source":"s","session":{"key":"k","locators":[{"type":"t"}]},"verdict":{"state":"open","reason":"","cues":[""]},"aliases":{"a":"b"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		root, err := parseObject(body)
		plain := strings.TrimPrefix(body, "\ufeff")
		decoder := json.NewDecoder(strings.NewReader(plain))
		decoder.UseNumber()
		var members map[string]json.RawMessage
		want := utf8.ValidString(body) && json.Unmarshal([]byte(plain), &members) == nil && members != nil && strict(decoder, 0)
		// encoding/json turns a lone surrogate into U+FFFD.
		if (err == nil) != want && !(want && strings.Contains(err.Error(), "surrogate") && strings.Contains(strings.ToLower(body), `\ud`)) {
			t.Fatalf("parseObject(%q) gives error %v, want valid = %v", body, err, want)
		}
		if err == nil {
			root.eachField(func(f field) error {
				var got, want string
				if readString(f, &got) == nil && (json.Unmarshal(members[f.name], &want) != nil || got != want) {
					t.Errorf("%q in %q is %q, want %q", f.name, body, got, want)
				}
				return nil
			})
		}
		for _, name := range []string{"summarize", "compose", "digest"} {
			if response, err := Call(name, []byte(body)); err == nil && !(json.Valid(response) && utf8.Valid(response)) {
				t.Errorf("%s(%q) = %q", name, body, response)
			}
		}
	})
}

func TestEncoderWritesLongStringsInPieces(t *testing.T) {
	text := strings.Repeat("a<é\"😀\n", 20_000)
	var got bytes.Buffer
	if n, err := encode(&got, func(e *encoder) { e.string(text) }); err != nil || n != int64(got.Len()) || got.String() != testkit.JSON(text) {
		t.Errorf("wrote %d bytes (error %v) that are not the string's encoding", n, err)
	}
}

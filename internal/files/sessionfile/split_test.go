package sessionfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var splitTests = []struct {
	name, input string
	want        []string // each as line:body
}{
	{"nothing", " \r\n\n", nil},
	{"lines", "{}\r\n\r\n {}\n[]", []string{"1:{}", "3: {}", "4:[]"}},
	{"broken lines", "{\"a\":\n{}\nword\n{}\n", []string{`1:{"a":`, "2:{}", "3:word", "4:{}"}},
	{"one value laid out anyhow", "\n{\"a\": [\n{}\n]}\n", []string{"2:{\"a\": [\n{}\n]}"}},
	{"indented values", "{\n  \"a\": {\n  }\n}\nword\n{\n}", []string{"1:{\n  \"a\": {\n  }\n}", "5:word", "6:{\n}"}},
	{"a broken indented value", "{\n  \"a\": 1,\n{}\n{\n", []string{"1:{\n  \"a\": 1,", "3:{}", "4:{"}},
}

func TestSplitRequests(t *testing.T) {
	for _, tt := range splitTests {
		var got []string
		for request, err := range splitRequests(strings.NewReader(tt.input)) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintf("%d:%s", request.line, request.body))
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestSplitRequestsReportsAFailedRead(t *testing.T) {
	for _, before := range []string{"", "{\n" + strings.Repeat(" ", keepBytes)} {
		var last error
		for _, err := range splitRequests(io.MultiReader(strings.NewReader(before), iotest.ErrReader(io.ErrClosedPipe))) {
			last = err
		}
		if !errors.Is(last, io.ErrClosedPipe) {
			t.Errorf("after %d bytes: error = %v, want the reader's", len(before), last)
		}
	}
}

func FuzzSplitRequests(f *testing.F) {
	for _, tt := range splitTests {
		f.Add(tt.input)
	}
	f.Add("[{}\xb3")
	f.Add("[{}, 1]")
	f.Fuzz(func(t *testing.T, input string) {
		var joined string
		lines := strings.SplitAfter(input, "\n")
		for request, err := range splitRequests(strings.NewReader(input)) {
			if err != nil && json.Valid([]byte(input)) {
				t.Fatalf("got the error %v for valid JSON", err)
			} else if err != nil {
				return // The input is a broken array.
			}
			first, _, _ := strings.Cut(string(request.body), "\n")
			if !strings.Contains(lines[request.line-1], first) {
				t.Fatalf("%q does not start on line %d", request.body, request.line)
			}
			joined += string(request.body) + "\n"
		}
		var items []json.RawMessage
		if arrayStart.MatchString(input) && json.Unmarshal([]byte(input), &items) == nil {
			input = "" // The requests must hold the whole array, except its own brackets and commas.
			for _, item := range items {
				input += string(item) + "\n"
			}
		}
		if !slices.Equal(strings.Fields(joined), strings.Fields(input)) {
			t.Fatalf("the requests hold %q, want all of %q", joined, input)
		}
	})
}

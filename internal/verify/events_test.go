package verify

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadEvents(t *testing.T) {
	for stream, want := range map[string]string{
		": hello\r\n\r\nevent:a\r\ndata:1\r\ndata: 2\r\n\r\nevent: done\ndata: {}\n\n": `a="1\n2" {} <nil>`,
		"event: error\ndata: {\"status\":409}\n\n":                                     ` got 409 and "{\"status\":409}"`,
		"event: done\ndata: {": ` the events ended without "done" or "error"`,
	} {
		got := ""
		answer, err := readEvents(strings.NewReader(stream), func(name string, data []byte) error {
			got += fmt.Sprintf("%s=%q ", name, data)
			return nil
		})
		if got += fmt.Sprintf("%s %v", answer, err); got != want {
			t.Errorf("%q gives %s, want %s", stream, got, want)
		}
	}
}

func FuzzReadEvents(f *testing.F) {
	f.Add("event: a\ndata: 1\n\nevent: done\ndata: {}\n\n")
	f.Fuzz(func(t *testing.T, stream string) {
		if _, err := readEvents(strings.NewReader(stream), func(string, []byte) error { return nil }); err == nil && !strings.Contains(stream, "done") {
			t.Error("a stream with no end has an answer")
		}
	})
}

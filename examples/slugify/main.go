// Slugify is a whole agent: it turns a title into the last part of a URL.
package main

import (
	_ "embed"
	"errors"
	"strings"
	"unicode"

	_ "github.com/unikernel-fabric/summarizer/agent/loader" // for a fast start on Nanos
	"github.com/unikernel-fabric/summarizer/agent/server"
)

// agent.yaml is generated from spec.md. Serving it lets `manifest verify` find it.
//
//go:embed agent.yaml
var manifest []byte

func main() {
	agent := server.Agent{
		Name:       "slugify",
		Operations: []server.Operation{{Name: "slugify", Path: "/slugify", Run: slugify}},
		Files:      []server.File{{Path: "/agent.yaml", ContentType: "application/yaml", Body: manifest}},
	}
	agent.Main()
}

func slugify(r *server.Request) (server.Answer, error) {
	title, separator := "", "-"
	err := r.Decode(
		server.String("title", &title).Required(),
		server.String("separator", &separator),
	)
	if err != nil {
		return server.Answer{}, err
	}
	if separator != "-" && separator != "_" {
		return server.Answer{}, errors.New(`separator: want "-" or "_"`)
	}

	// The slug is built a word at a time. A list of the words of 2 MiB would not fit in the guest.
	var slug strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), isBetweenWords) {
		if slug.Len() > 0 {
			slug.WriteString(separator)
		}
		slug.WriteString(word)
	}
	if slug.Len() == 0 {
		return server.Answer{}, errors.New("title: it has no letter or digit")
	}
	return server.Answer{Members: func(w *server.Writer) { w.String("slug", slug.String()) }}, nil
}

func isBetweenWords(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// Slugify is a whole agent: it turns a title into the last part of a URL. agent.go is generated from spec.md.
package main

import (
	"context"
	"strings"
	"unicode"
)

func main() { NewAgent(slugify).Main() }

func slugify(_ context.Context, request SlugifyRequest) (SlugifyResponse, error) {
	// The slug is built a word at a time. A list of the words of 2 MiB would not fit in the guest.
	var slug strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToLower(request.Title), isBetweenWords) {
		if slug.Len() > 0 {
			slug.WriteString(request.Separator)
		}
		slug.WriteString(word)
	}
	if slug.Len() == 0 {
		return SlugifyResponse{}, ErrSlugifyUnprocessableEntity
	}
	return SlugifyResponse{Slug: slug.String()}, nil
}

func isBetweenWords(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

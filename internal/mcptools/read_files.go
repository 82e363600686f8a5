package mcptools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// An answer goes into a model's context, so a long list comes in parts.
const maxListedFiles, maxListedSections = 100, 200

func describeListFiles() manifest.Operation {
	return manifest.Operation{
		Name: "list_files", Description: "Lists documents, with their titles.",
		Inputs:  append(jobInputs(), optional("offset", "integer")),
		Outputs: append([]manifest.Field{{Name: "files", Type: "array"}, optional("next_offset", "integer"), optional("warning", "string")}, skippedOutputs...),
	}
}

func (f *files) listFiles(ctx context.Context, r *server.Request) (server.Answer, error) {
	var offset int
	job, fields := f.job()
	if err := cmp.Or(r.Decode(append(fields, server.Int("offset", &offset).Minimum(0))...), f.settle(job)); err != nil {
		return server.Answer{}, err
	}
	listing := job.ListFiles(ctx, offset, maxListedFiles)
	if listing.Files == nil && listing.Failed > 0 && listing.NextOffset == 0 {
		return server.Answer{}, noDocument(listing.Tally)
	}
	return listing.Answer(), ctx.Err()
}

func describeReadFile() manifest.Operation {
	return manifest.Operation{
		Name: "read_file", Description: "Gives a document's outline or text: a page, a section by its heading, or all.",
		Inputs: []manifest.Field{{Name: "path", Type: "string", Required: new(true)},
			optional("outline", "boolean"), optional("section", "string"), optional("page", "integer"), optional("offset", "integer")},
		Outputs: []manifest.Field{optional("text", "string"), optional("sections", "array"), optional("next_offset", "integer"), optional("warning", "string")},
	}
}

func (f *files) readFile(ctx context.Context, r *server.Request) (server.Answer, error) {
	var path string
	var part docsearch.Part
	var offset int
	err := r.Decode(server.String("path", &path).Required(), server.Bool("outline", &part.Outline), server.String("section", &part.Section),
		server.Int("page", &part.Page).Given(&part.HasPage), server.Int("offset", &offset).Minimum(0))
	if err := cmp.Or(err, part.Check()); err != nil {
		return server.Answer{}, err
	}
	job, _ := f.job()
	excerpt, err := job.ReadFile(ctx, path, part)
	if err == nil {
		err = keepFrom(&excerpt, offset)
	}
	return excerpt.Answer(), err
}

// keepFrom cuts an excerpt to what one answer may have. The offset counts sections in an outline, and otherwise characters.
func keepFrom(e *docsearch.Excerpt, offset int) error {
	length := len(e.Sections) + utf8.RuneCountInString(e.Text)
	if offset > length {
		return fmt.Errorf("offset must be at most %d", length)
	}
	kept := min(length-offset, maxListedSections)
	if e.IsOutline {
		e.Sections = e.Sections[offset : offset+kept]
	} else {
		e.Text = firstPart(e.Text[len(firstChars(e.Text, offset)):])
		kept = utf8.RuneCountInString(e.Text)
	}
	if offset+kept < length {
		e.NextOffset = offset + kept
	}
	return nil
}

// firstPart returns up to maxToolChars of a text. It ends with a line or else a word, unless that would lose half of it.
func firstPart(text string) string {
	part := firstChars(text, maxToolChars)
	for _, end := range []int{strings.LastIndexByte(part, '\n'), strings.LastIndexByte(part, ' ')} {
		if len(part) < len(text) && end > len(part)/2 {
			return part[:end+1]
		}
	}
	return part
}

func firstChars(text string, count int) string {
	for i := range text {
		if count--; count < 0 {
			return text[:i]
		}
	}
	return text
}

package mcptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// An answer of ask_files goes into a model's context, so it has these bounds whatever the model asks for.
const (
	maxToolChars    = 16_000
	maxToolPassages = 40
)

// describeAskFiles returns the ask operation, with paths in place of its documents.
func describeAskFiles(op manifest.Operation, allowed roots.Roots) manifest.Operation {
	op.Name = "ask_files"
	op.Description = "Searches files and folders for the passages that answer a question, without your having to read them. An answer has at most 16,000 characters of text."
	texts := func(name, description string) manifest.Field {
		return manifest.Field{Name: name, Type: "array", Items: &manifest.Field{Type: "string"}, Description: description}
	}
	documents := slices.IndexFunc(op.Inputs, func(f manifest.Field) bool { return f.Name == "documents" })
	op.Inputs = slices.Replace(slices.Clone(op.Inputs), documents, documents+1,
		texts("paths", "Files or folders inside these, which are the default: "+strings.Join(allowed.Dirs(), ", ")),
		texts("include", "Globs of the files to search in a folder."), texts("exclude", "Globs of those to leave out."))
	op.Outputs = append(slices.Clone(op.Outputs),
		manifest.Field{Name: "skipped", Type: "array", Required: new(false)}, manifest.Field{Name: "skipped_count", Type: "integer", Required: new(false)})
	return op
}

func runAskFiles(ctx context.Context, allowed roots.Roots, r *server.Request) (server.Answer, error) {
	job := docsearch.Job{List: allowed.Files, Read: func(path string) ([]byte, string, error) {
		data, err := readInside(allowed, path)
		return data, path, err
	}}
	texts := func(name string, into *[]string) server.Field {
		return server.Slice(name, into, func(text *string) server.Field { return server.String("", text) }).MaxItems(ask.MaxDocuments)
	}
	query, asked, err := agent.ReadAsk(r, texts("paths", &job.Paths), texts("include", &job.Filter.Include), texts("exclude", &job.Filter.Exclude))
	if err := cmp.Or(err, job.Filter.Check()); err != nil {
		return server.Answer{}, err
	}
	if len(job.Paths) == 0 {
		job.Paths = allowed.Dirs()
	}
	search, err := ask.NewSearch(query, boundForTool(asked))
	if err != nil {
		return server.Answer{}, err
	}
	tally := docsearch.Run(ctx, search, job)
	if tally.Searched == 0 {
		var reasons []string
		for _, skip := range tally.Skipped {
			reasons = append(reasons, fmt.Sprintf("not searched: %.300s: %s", skip.Path, skip.Reason))
		}
		return server.Answer{}, errors.New(strings.Join(append(reasons, "there is no document to search"), "; "))
	}
	answer := agent.AskAnswer(withLimitsNamed(search.Result(), asked, tally))
	return answer.WithMembers(tally.WriteSkipped), ctx.Err()
}

// withLimitsNamed adds to the warning that files failed, and that the tool's own bounds may have cut the answer.
func withLimitsNamed(result ask.Result, asked ask.Options, tally docsearch.Tally) ask.Result {
	chars := 0
	for _, passage := range result.Passages {
		chars += utf8.RuneCountInString(passage.Text)
	}
	notes := []string{result.Warning}
	if tally.Failed > 0 {
		notes = append(notes, fmt.Sprintf("files that could not be searched, which are in skipped: %d", tally.Failed))
	}
	if len(result.Passages) == maxToolPassages && asked.MaxPassages != maxToolPassages || chars > maxToolChars*9/10 && (asked.MaxChars == 0 || asked.MaxChars > maxToolChars) {
		notes = append(notes, "the passages were cut short at this tool's limit of 40, or of 16,000 characters")
	}
	result.Warning = strings.TrimPrefix(strings.Join(notes, "; "), "; ")
	return result
}

func boundForTool(options ask.Options) ask.Options {
	if options.MaxWords == 0 && options.MaxChars == 0 {
		options.MaxWords = ask.DefaultMaxWords * max(min(options.MaxPassages, maxToolPassages), 1)
	}
	options.MaxChars = min(cmp.Or(options.MaxChars, maxToolChars), maxToolChars)
	options.MaxPassages = min(cmp.Or(options.MaxPassages, maxToolPassages), maxToolPassages)
	return options
}

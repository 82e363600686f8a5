package mcptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	maxToolErrors   = 5
)

// describeAskFiles returns the ask operation, with paths in place of its documents.
func describeAskFiles(op manifest.Operation, allowed roots.Roots) manifest.Operation {
	op.Name = "ask_files"
	op.Description = "Searches files and folders for the passages that answer a question, without your having to read them. " +
		"Each passage has its file, headings and line. It finds the question's words and their forms, but not synonyms: if found is false, ask again in other words. " +
		"An answer has at most 16,000 characters of text."
	op.Inputs = slices.Clone(op.Inputs)
	op.Inputs[slices.IndexFunc(op.Inputs, func(f manifest.Field) bool { return f.Name == "documents" })] = manifest.Field{
		Name: "paths", Type: "array", Items: &manifest.Field{Type: "string"}, MaxItems: new(ask.MaxDocuments),
		Description: "Files or folders, absolute or from one of these folders, which they must be inside. The default is all of them: " + strings.Join(allowed.Dirs(), ", "),
	}
	return op
}

func runAskFiles(ctx context.Context, allowed roots.Roots, r *server.Request) (server.Answer, error) {
	var paths []string
	pathsField := server.Slice("paths", &paths, func(path *string) server.Field { return server.String("", path) })
	query, options, err := agent.ReadAsk(r, pathsField.MaxItems(ask.MaxDocuments))
	if err != nil {
		return server.Answer{}, err
	}
	if len(paths) == 0 {
		paths = allowed.Dirs()
	}
	result, err := askFiles(ctx, allowed, query, paths, boundForTool(options))
	return agent.AskAnswer(result), err
}

func boundForTool(options ask.Options) ask.Options {
	if options.MaxWords == 0 && options.MaxChars == 0 {
		options.MaxWords = ask.DefaultMaxWords * max(min(options.MaxPassages, maxToolPassages), 1)
	}
	options.MaxChars = min(cmp.Or(options.MaxChars, maxToolChars), maxToolChars)
	options.MaxPassages = min(cmp.Or(options.MaxPassages, maxToolPassages), maxToolPassages)
	return options
}

func askFiles(ctx context.Context, allowed roots.Roots, query string, paths []string, options ask.Options) (ask.Result, error) {
	search, err := ask.NewSearch(query, options)
	if err != nil {
		return ask.Result{}, err
	}
	var notes []string
	tally := docsearch.Run(ctx, search, docsearch.Job{
		Paths: paths,
		List:  allowed.Files,
		Read: func(path string) ([]byte, string, error) {
			data, err := readInside(allowed, path)
			return data, path, err
		},
		Done: func(err error) {
			if err != nil && len(notes) < maxToolErrors {
				notes = append(notes, fmt.Sprintf("not searched: %.500s", err))
			}
		},
	})
	if more := tally.Failed - len(notes); more > 0 {
		notes = append(notes, fmt.Sprintf("nor were %d more files", more))
	}
	if tally.Searched == 0 {
		return ask.Result{}, errors.New(strings.Join(append(notes, "there is no document to search"), "; "))
	}
	result := search.Result()
	if result.Warning != "" {
		notes = append(notes, result.Warning)
	}
	result.Warning = strings.Join(notes, "; ")
	return result, ctx.Err()
}

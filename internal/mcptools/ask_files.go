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
	"github.com/unikernel-fabric/summarizer/manifest"
)

// An answer of ask_files goes into a model's context, so it has these bounds whatever the model asks for.
const (
	maxToolChars    = 16_000
	maxToolPassages = 40
)

// describeAskFiles returns the ask operation, with paths in place of its documents.
func describeAskFiles(op manifest.Operation) manifest.Operation {
	op.Name = "ask_files"
	op.Description = "Finds the passages of files and folders that answer a question. paths defaults to every root; include and exclude are globs."
	documents := slices.IndexFunc(op.Inputs, func(f manifest.Field) bool { return f.Name == "documents" })
	op.Inputs = slices.Replace(slices.Clone(op.Inputs), documents, documents+1, jobInputs()...)
	op.Outputs = slices.Concat(op.Outputs, skippedOutputs)
	return op
}

func (f *files) askFiles(ctx context.Context, r *server.Request) (server.Answer, error) {
	job, fields := f.job()
	query, asked, err := agent.ReadAsk(r, fields...)
	if err := cmp.Or(err, f.settle(job)); err != nil {
		return server.Answer{}, err
	}
	search, err := ask.NewSearch(query, boundForTool(asked))
	if err != nil {
		return server.Answer{}, err
	}
	tally := docsearch.Run(ctx, search, *job)
	if tally.Searched == 0 || ctx.Err() != nil {
		return server.Answer{}, cmp.Or(ctx.Err(), noDocument(tally))
	}
	answer := agent.AskAnswer(withLimitsNamed(search.Result(), asked, tally))
	return answer.WithMembers(tally.WriteSkipped), ctx.Err()
}

func noDocument(tally docsearch.Tally) error {
	var reasons []string
	for _, skip := range tally.Skipped {
		reasons = append(reasons, fmt.Sprintf("not searched: %.300s: %s", skip.Path, skip.Reason))
	}
	return errors.New(strings.Join(append(reasons, "there is no document to search"), "; "))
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
	hasMostPassages := len(result.Passages) == maxToolPassages && asked.MaxPassages != maxToolPassages
	hasMostChars := chars > maxToolChars*9/10 && (asked.MaxChars == 0 || asked.MaxChars > maxToolChars)
	if hasMostPassages || hasMostChars {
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

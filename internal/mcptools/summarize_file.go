package mcptools

import (
	"context"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// describeSummarizeFile returns the summarize operation, with a path in place of its text.
func (f *files) describeSummarizeFile(op manifest.Operation) manifest.Operation {
	op.Name = "summarize_file"
	op.Description = "Summarises a file of any usual kind, PDF and Office included. Prefer it to reading a long document whole."
	op.Inputs = slices.Clone(op.Inputs)
	for i := range op.Inputs {
		switch field := &op.Inputs[i]; field.Name {
		case "text":
			field.Name = "path"
			field.Description = "Absolute, or from a root. The roots are: " + strings.Join(f.Dirs(), ", ")
		case "format":
			field.Description = "How the file is written. auto goes by its extension and contents."
		}
	}
	return op
}

func (f *files) summarizeFile(ctx context.Context, r *server.Request) (server.Answer, error) {
	var path string
	options, err := agent.ReadSummarize(r, server.String("path", &path))
	if err != nil {
		return server.Answer{}, err
	}
	if options.Format == summarize.Auto {
		options.Format = "" // With a blank format, the file's extension decides.
	}
	data, _, err := f.read(path)
	if err != nil {
		return server.Answer{}, err
	}
	result, err := f.cache.Summarize(ctx, path, data, options)
	return agent.SummarizeAnswer(result, options.Scores), err
}

package mcptools

import (
	"context"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// describeSummarizeFile returns the summarize operation, with a path in place of its text.
func describeSummarizeFile(op manifest.Operation, allowed roots.Roots) manifest.Operation {
	op.Name = "summarize_file"
	op.Description = "Summarises a file without your having to read it: text, Markdown, HTML, mail, subtitles, PDF, Word, PowerPoint, Excel, CSV, EPUB, ODT, RTF or a notebook. " +
		"Prefer it to summarize, and to reading a long document whole."
	op.Inputs = slices.Clone(op.Inputs)
	for i := range op.Inputs {
		switch field := &op.Inputs[i]; field.Name {
		case "text":
			field.Name = "path"
			field.Description = "The file's path, absolute or from one of these folders, which it must be inside: " + strings.Join(allowed.Dirs(), ", ")
		case "format":
			field.Description = "How the file is written. auto goes by its extension and contents."
		}
	}
	return op
}

func runSummarizeFile(ctx context.Context, allowed roots.Roots, r *server.Request) (server.Answer, error) {
	var path string
	options, err := agent.ReadSummarize(r, server.String("path", &path))
	if err != nil {
		return server.Answer{}, err
	}
	if options.Format == summarize.Auto {
		options.Format = "" // With a blank format, the file's extension decides.
	}
	data, err := readInside(allowed, path)
	if err != nil {
		return server.Answer{}, err
	}
	result, err := docfile.Summarize(ctx, path, data, options)
	return agent.SummarizeAnswer(result, options.Scores), err
}

// readInside returns the contents of a file that is inside the roots.
func readInside(allowed roots.Roots, path string) ([]byte, error) {
	file, err := allowed.OpenFile(path)
	if err != nil {
		return nil, err
	}
	return docfile.NewInput(file, path).ReadAll()
}

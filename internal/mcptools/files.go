package mcptools

import (
	"context"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// files is what the tools that read files share.
type files struct {
	roots.Roots
	cache docfile.Cache
}

// asCall gives a tool that reads files the same decoding and the same warnings as a route.
func asCall(run func(context.Context, *server.Request) (server.Answer, error)) call {
	return func(ctx context.Context, request []byte, _ verify.Listener) ([]byte, error) {
		op := server.Operation{Run: func(_ context.Context, r *server.Request) (server.Answer, error) { return run(ctx, r) }}
		return (&server.Agent{Operations: []server.Operation{op}}).Call(op.Name, request)
	}
}

// read returns the contents of a file that is inside the roots. The file is opened each time, so the cache cannot get round their rules.
func (f *files) read(path string) (data []byte, name string, err error) {
	file, err := f.OpenFile(path)
	if err == nil {
		data, err = docfile.NewInput(file, path).ReadAll()
	}
	return data, path, err
}

// job returns a job inside the roots, and the fields by which a request chooses its files.
func (f *files) job() (*docsearch.Job, []server.Field) {
	job := &docsearch.Job{List: f.Files, Read: f.read, Cache: &f.cache}
	texts := func(name string, into *[]string) server.Field {
		return server.Slice(name, into, func(text *string) server.Field { return server.String("", text) }).MaxItems(ask.MaxDocuments)
	}
	return job, []server.Field{texts("paths", &job.Paths), texts("include", &job.Filter.Include), texts("exclude", &job.Filter.Exclude)}
}

// settle checks a job once its fields have been read.
func (f *files) settle(job *docsearch.Job) error {
	if len(job.Paths) == 0 {
		job.Paths = f.Dirs()
	}
	return job.Filter.Check()
}

// jobInputs describes the fields of [files.job].
func jobInputs() (inputs []manifest.Field) {
	for _, name := range []string{"paths", "include", "exclude"} {
		inputs = append(inputs, manifest.Field{Name: name, Type: "array", Items: &manifest.Field{Type: "string"}})
	}
	return inputs
}

func optional(name, kind string) manifest.Field {
	return manifest.Field{Name: name, Type: kind, Required: new(false)}
}

var skippedOutputs = []manifest.Field{optional("skipped", "array"), optional("skipped_count", "integer")}

// Package docsearch asks one question of many files on every core, lists them, and reads one. The commands and the MCP tools share it.
package docsearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// A Job says which files to search, and how to read them.
type Job struct {
	// Paths are files and folders. A file that is named is always searched. In a folder, the documents that Filter allows are searched.
	Paths  []string
	Filter Filter
	// List yields the files below a path if it is a folder, and otherwise returns nil.
	List func(path string) iter.Seq2[string, error]
	// Read returns a file's contents, and the name that its passages get.
	Read func(path string) (data []byte, name string, err error)
	// Format is the format of every file. If it is empty, the format is detected from each file's name and contents.
	Format summarize.Format
	// Cache may be nil.
	Cache *docfile.Cache
	// Done is called after each file, in order. err is nil, or names the file and says why it could not be searched. Done may be nil.
	Done func(err error)
}

// maxSkipped is how many of the files that were not searched are named.
const maxSkipped = 20

// A Tally counts the files of a search.
type Tally struct {
	Searched, Failed int
	PassedOver       int    // the files in folders that are no documents, and the links to folders
	Skipped          []Skip // the first of those that failed or were passed over
}

// A Skip is a file that was not searched.
type Skip struct {
	Path, Reason string
	Failed       bool
}

var errNoDocument = errors.New("no document, so it is searched only if you name it")

// Run adds the job's files to a search. It stops early if ctx is done.
func Run(ctx context.Context, search *ask.Search, job Job) Tally {
	return each(ctx, &job, job.files(), func(path string) (ask.Scanned, error) { return job.scan(ctx, search, path) }, search.Add)
}

// each calls work for each file on every core, and gives keep the results in order.
func each[T any](ctx context.Context, job *Job, files iter.Seq2[string, error], work func(path string) (T, error), keep func(T)) (tally Tally) {
	type entry struct {
		path   string
		result T
		err    error
	}
	for e := range folder.InParallel(files, func(path string, err error) (e entry) {
		if e.path, e.err = path, cmp.Or(err, ctx.Err()); e.err == nil {
			e.result, e.err = work(path)
		}
		return e
	}) {
		if ctx.Err() != nil {
			break
		}
		if e.err == nil {
			keep(e.result)
		}
		if isPassedOver := tally.count(e.path, e.err); job.Done != nil && !isPassedOver {
			job.Done(e.err)
		}
	}
	return tally
}

func (t *Tally) count(path string, err error) (isPassedOver bool) {
	isPassedOver = err == errNoDocument || errors.Is(err, folder.ErrLink)
	switch {
	case err == nil:
		t.Searched++
	case isPassedOver:
		t.PassedOver++
	default:
		t.Failed++
	}
	if err != nil && len(t.Skipped) < maxSkipped {
		t.Skipped = append(t.Skipped, Skip{path, reasonOf(path, err), !isPassedOver})
	}
	return isPassedOver
}

func reasonOf(path string, err error) string {
	if errors.Is(err, folder.ErrLink) {
		return folder.ErrLink.Error()
	}
	return fmt.Sprintf("%.300s", strings.TrimPrefix(err.Error(), path+": "))
}

// WriteSkipped writes the members of a response that name what was not searched, if there is any such file.
func (t Tally) WriteSkipped(w *server.Writer) {
	if t.Skipped == nil {
		return
	}
	w.List("skipped", func(w *server.Writer) {
		for _, skip := range t.Skipped {
			w.Object("", func(w *server.Writer) {
				w.String("path", skip.Path)
				w.String("reason", skip.Reason)
			})
		}
	})
	w.Int("skipped_count", t.Failed+t.PassedOver)
}

// files yields each file that the filter allows, with errNoDocument if it is in a folder and is no document.
func (job *Job) files() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, path := range job.Paths {
			below := job.List(path)
			if below == nil {
				if !yield(path, nil) {
					return
				}
				continue
			}
			for file, err := range below {
				// A folder that could not be entered may hold what is included.
				isIncluded, isByKind := job.Filter.includes(path, file)
				if job.Filter.excludes(path, file) || err == nil && !isIncluded {
					continue
				}
				if err == nil && !isByKind && !docfile.IsDocument(file) && !job.isMail(file) {
					err = errNoDocument
				}
				if !yield(file, err) {
					return
				}
			}
		}
	}
}

// isMail reports whether a file whose name says nothing is a mail or a mailbox.
func (job *Job) isMail(path string) bool {
	if !docfile.MayBeMail(path) {
		return false
	}
	data, _, err := job.Read(path)
	return err == nil && docfile.IsMail(data)
}

func (job *Job) scan(ctx context.Context, search *ask.Search, path string) (scanned ask.Scanned, err error) {
	document, err := job.convert(ctx, path)
	if err != nil {
		return scanned, err
	}
	// Standard input and a pipe can be read only once.
	if info, err := os.Stat(path); path != "-" && err == nil && info.Mode().IsRegular() {
		document.Reload = func() (string, error) {
			again, err := job.convert(ctx, path)
			return again.Text, err
		}
	}
	if scanned, err = search.Scan(document); err != nil {
		err = fmt.Errorf("%s: %w", document.Name, err)
	}
	return scanned, err
}

func (job *Job) convert(ctx context.Context, path string) (ask.Document, error) {
	data, name, err := job.Read(path)
	if err != nil {
		return ask.Document{}, err
	}
	doc, err := job.Cache.Convert(ctx, name, data, job.Format)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return ask.Document{}, fmt.Errorf("%s: %w", name, err)
	}
	return ask.Document{Name: name, Unnamed: path == "-", Text: doc.Text, Format: doc.Format, Converted: doc.Converted, Unread: doc.Unread}, nil
}

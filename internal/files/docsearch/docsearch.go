// Package docsearch asks one question of many files, on every core. The ask command and the ask_files tool share it.
package docsearch

import (
	"context"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// A Job says which files to search, and how to read them.
type Job struct {
	// Paths are files and folders. A file that is named is always searched. In a folder, only the documents are searched.
	Paths []string
	// List yields the files below a path if it is a folder, and otherwise returns nil.
	List func(path string) iter.Seq2[string, error]
	// Read returns a file's contents, and the name that its passages get.
	Read func(path string) (data []byte, name string, err error)
	// Format is the format of every file. If it is empty, the format is detected from each file's name and contents.
	Format summarize.Format
	// Done is called after each file, in order. err is nil, or names the file and says why it could not be searched.
	Done func(err error)
}

// A Tally counts the files of a search. PassedOver counts the files in folders that are not documents.
type Tally struct{ Searched, Failed, PassedOver int }

// Run adds the job's files to a search. It stops early if ctx is done.
func Run(ctx context.Context, search *ask.Search, job Job) (tally Tally) {
	type outcome struct {
		scanned ask.Scanned
		err     error
	}
	scan := func(path string, err error) (o outcome) {
		if o.err = err; err == nil {
			o.scanned, o.err = job.scan(ctx, search, path)
		}
		return o
	}
	var passedOver atomic.Int64
	for o := range folder.InParallel(job.documents(&passedOver), scan) {
		if o.err == nil {
			search.Add(o.scanned)
			tally.Searched++
		} else {
			tally.Failed++
		}
		if job.Done(o.err); ctx.Err() != nil {
			break
		}
	}
	tally.PassedOver = int(passedOver.Load())
	return tally
}

// documents yields the files to search, and counts the other files of the folders.
func (job *Job) documents(passedOver *atomic.Int64) iter.Seq2[string, error] {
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
				if err == nil && !docfile.IsDocument(file) && !job.isMail(file) {
					passedOver.Add(1)
				} else if !yield(file, err) {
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
	data, name, err := job.Read(path)
	if err != nil {
		return scanned, err
	}
	doc, err := docfile.Convert(ctx, name, data, job.Format)
	if err == nil {
		scanned, err = search.Scan(ask.Document{Name: name, Text: doc.Text, Format: doc.Format, Converted: doc.Converted, Unread: doc.Unread})
	}
	if err != nil {
		return scanned, fmt.Errorf("%s: %w", name, err)
	}
	return scanned, nil
}

package docsearch

import (
	"context"
	"errors"
	"fmt"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
)

// A File is a line of a listing.
type File struct {
	Path, Title string
	Words       int
}

// A Listing has some of a job's documents.
type Listing struct {
	Files      []File
	NextOffset int // 0 if there are no more
	Tally
}

// ListFiles opens the job's files from an offset on, and stops after most documents.
func (job *Job) ListFiles(ctx context.Context, offset, most int) Listing {
	nextOffset := 0
	files := func(yield func(string, error) bool) {
		index := 0
		for path, err := range job.files() {
			if index++; index <= offset {
				continue
			}
			if most == 0 {
				nextOffset = index - 1
				return
			}
			if err == nil {
				most--
			}
			if !yield(path, err) {
				return
			}
		}
	}
	describe := func(path string) (File, error) {
		document, reading, err := job.open(ctx, path)
		if err != nil {
			return File{}, err
		}
		return File{document.Name, reading.Title, reading.Words}, nil
	}
	var listed []File
	tally := each(ctx, job, files, describe, func(f File) { listed = append(listed, f) })
	if ctx.Err() != nil {
		return Listing{} // The folder may still be being walked.
	}
	return Listing{listed, nextOffset, tally}
}

func (job *Job) open(ctx context.Context, path string) (ask.Document, *ask.Reading, error) {
	document, err := job.convert(ctx, path)
	if err != nil {
		return document, nil, err
	}
	reading, err := ask.Read(document)
	if err != nil {
		err = fmt.Errorf("%s: %w", document.Name, err)
	}
	return document, reading, err
}

// A Part says what to read of a document. With no field set, that is all of its text.
type Part struct {
	Outline bool
	Section string
	Page    int
	HasPage bool
}

// Check returns an error if more than one part is named.
func (p Part) Check() error {
	named := 0
	for _, isNamed := range []bool{p.Outline, p.Section != "", p.HasPage} {
		if isNamed {
			named++
		}
	}
	if named > 1 {
		return errors.New("give only one of outline, section and page")
	}
	return nil
}

// An Excerpt is what was read of a document.
type Excerpt struct {
	IsOutline  bool
	Sections   []ask.Section
	Text       string
	NextOffset int    // 0 if there is no more
	Warning    string // names what could not be read
}

// ReadFile returns a part of one document.
func (job *Job) ReadFile(ctx context.Context, path string, part Part) (Excerpt, error) {
	document, reading, err := job.open(ctx, path)
	if err != nil {
		return Excerpt{}, err
	}
	e := Excerpt{IsOutline: part.Outline, Warning: document.Unread}
	switch {
	case part.Outline:
		e.Sections = reading.Sections()
	case part.Section != "":
		e.Text, err = reading.Section(part.Section)
	case part.HasPage:
		e.Text, err = reading.Page(part.Page)
	default:
		e.Text = reading.Text()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", document.Name, err)
	}
	return e, err
}

// Answer returns the listing as JSON has it.
func (l Listing) Answer() server.Answer {
	return server.Answer{Members: func(w *server.Writer) {
		w.List("files", func(w *server.Writer) {
			for _, file := range l.Files {
				w.Object("", func(w *server.Writer) {
					w.String("path", file.Path)
					w.String("title", file.Title)
					w.Int("words", file.Words)
				})
			}
		})
		writeUnlessZero(w, "next_offset", l.NextOffset)
		l.WriteSkipped(w)
	}}
}

// Answer returns the excerpt as JSON has it.
func (e Excerpt) Answer() server.Answer {
	return server.Answer{Warning: e.Warning, Members: func(w *server.Writer) {
		if e.IsOutline {
			w.List("sections", e.writeSections)
		} else {
			w.String("text", e.Text)
		}
		writeUnlessZero(w, "next_offset", e.NextOffset)
	}}
}

func (e Excerpt) writeSections(w *server.Writer) {
	for _, section := range e.Sections {
		w.Object("", func(w *server.Writer) {
			w.String("text", section.Text)
			w.Int("level", section.Level)
			w.Int("words", section.Words)
			if section.Page > 0 {
				w.Int("page", section.Page)
			} else {
				writeUnlessZero(w, "line", section.Line)
			}
		})
	}
}

func writeUnlessZero(w *server.Writer, name string, value int) {
	if value != 0 {
		w.Int(name, value)
	}
}

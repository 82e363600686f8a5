// Package corpus reads labelled documents, and judges a summary by their labels. docs/method.md describes the two kinds of file.
package corpus

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
)

// A Labelled is a document, with the points that a reader most needs from it.
type Labelled struct {
	File, Kind, Repo string
	Points           []Point // The first is the document's subject.
	Noise            Quotes  // from its boilerplate
	Questions        []Question
	Absent           string // a question that it does not answer

	docfile.Document `json:"-"`
}

// A Point is held by a text that has any of its quotes.
type Point struct {
	What   string
	Weight float64
	Any    Quotes
}

// A Question is answered by a text that has any of its quotes.
type Question struct {
	Question string
	Any      Quotes
}

// Quotes are in the form that [Bare] gives.
type Quotes []string

// UnmarshalJSON reads a list of strings.
func (q *Quotes) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*[]string)(q))
	for i, quote := range *q {
		(*q)[i] = Bare(quote)
	}
	return err
}

// In reports whether a bare text has any of the quotes.
func (q Quotes) In(bare string) bool {
	return slices.ContainsFunc(q, func(quote string) bool { return strings.Contains(bare, quote) })
}

// Bare returns only the letters and digits of a text, in one case.
func Bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return r
		}
		return -1
	}, cases.Fold().String(norm.NFKC.String(text)))
}

// Owner returns who published the document. One owner's documents are alike, so they are never on both sides of a test.
func (l *Labelled) Owner() string {
	owner, _, _ := strings.Cut(l.Repo, "/")
	return owner
}

// Coverage returns the share of the points' weight that a bare text holds.
func (l *Labelled) Coverage(bare string) float64 {
	held, all := 0.0, 0.0
	for _, point := range l.Points {
		if all += point.Weight; point.Any.In(bare) {
			held += point.Weight
		}
	}
	return held / all
}

// ReadFolder reads the documents of a folder that has labels.jsonl and docs/.
func ReadFolder(dir string) ([]*Labelled, error) {
	labels, err := ReadLines[Labelled](filepath.Join(dir, "labels.jsonl"))
	if err != nil {
		return nil, err
	}
	for _, l := range labels {
		data, name, err := docfile.Read(filepath.Join(dir, "docs", l.File), nil)
		if err == nil {
			l.Document, err = docfile.Convert(context.Background(), name, data, "")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.File, err)
		}
	}
	return labels, nil
}

// ReadLines reads a file of JSON Lines.
func ReadLines[T any](path string) (values []*T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for lines := json.NewDecoder(file); ; {
		value := new(T)
		if err := lines.Decode(value); err == io.EOF {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: value %d: %w", path, len(values)+1, err)
		}
		values = append(values, value)
	}
}

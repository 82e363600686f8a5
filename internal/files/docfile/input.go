package docfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// An Input is an open file or standard input. If it starts with a BOM, it is read as UTF-8 with no BOM.
type Input struct {
	io.Reader
	io.Closer
	Name string // for messages
}

// NewInput returns the Input of a file that is already open.
func NewInput(file io.ReadCloser, name string) Input {
	return Input{transform.NewReader(file, unicode.BOMOverride(transform.Nop)), file, name}
}

// Open opens the file at path, or stdin if path is "" or "-".
func Open(path string, stdin io.Reader) (Input, error) {
	if path == "" || path == "-" {
		return NewInput(io.NopCloser(stdin), "standard input"), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return Input{}, err
	}
	return NewInput(file, path), nil
}

// ReadAll reads the input to its end, and closes it. It refuses more than [MaxBytes].
func (in Input) ReadAll() ([]byte, error) {
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", in.Name, MaxBytes>>20)
	}
	return data, err
}

// Read returns the contents and the name of the input that [Open] opens.
func Read(path string, stdin io.Reader) (data []byte, name string, err error) {
	in, err := Open(path, stdin)
	if err != nil {
		return nil, "", err
	}
	data, err = in.ReadAll()
	return data, in.Name, err
}

// ReadUTF8 is [Read] for a file that must be plain text.
func ReadUTF8(path string, stdin io.Reader) (text, name string, err error) {
	data, name, err := Read(path, stdin)
	if err == nil && !utf8.Valid(data) {
		return "", "", fmt.Errorf("%s is not valid UTF-8: save it as UTF-8 text", name)
	}
	return string(data), name, err
}

// Summarize summarises the contents of a file, in any format that [Convert] reads. An error starts with the file's name.
func Summarize(ctx context.Context, name string, data []byte, options summarize.Options) (summarize.Result, error) {
	return (*Cache)(nil).Summarize(ctx, name, data, options)
}

// Summarize is [Summarize] through the cache.
func (c *Cache) Summarize(ctx context.Context, name string, data []byte, options summarize.Options) (result summarize.Result, err error) {
	doc, err := c.Convert(ctx, name, data, options.Format)
	if err == nil {
		options.Format = doc.Format
		result, err = summarize.Summarize(doc.Text, options)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	result.Warning = strings.Trim(doc.Unread+"; "+result.Warning, "; ")
	return result, nil
}

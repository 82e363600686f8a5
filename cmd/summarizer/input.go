package main

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
)

// An input is a file or standard input, as UTF-8 with no BOM.
type input struct {
	io.Reader
	io.Closer
	name string
}

// openInput opens the file at path, or standard input if path is "" or "-".
func openInput(cmd *cobra.Command, path string) (input, error) {
	name, file := "standard input", io.NopCloser(cmd.InOrStdin())
	if path != "" && path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return input{}, err
		}
		name = path
	}
	return newInput(file, name), nil
}

func newInput(file io.ReadCloser, name string) input {
	return input{transform.NewReader(file, unicode.BOMOverride(transform.Nop)), file, name}
}

// readAll reads the input to its end, and closes it.
func (in input) readAll() ([]byte, error) {
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, docfile.MaxBytes+1))
	if len(data) > docfile.MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", in.name, docfile.MaxBytes>>20)
	}
	return data, err
}

// readBytes returns all of openInput, and its name for messages.
func readBytes(cmd *cobra.Command, path string) (data []byte, name string, err error) {
	in, err := openInput(cmd, path)
	if err != nil {
		return nil, "", err
	}
	data, err = in.readAll()
	return data, in.name, err
}

// readInput is readBytes for a file that must be text.
func readInput(cmd *cobra.Command, path string) (text, name string, err error) {
	data, name, err := readBytes(cmd, path)
	if err == nil && !utf8.Valid(data) {
		return "", "", fmt.Errorf("%s is not valid UTF-8: save it as UTF-8 text", name)
	}
	return string(data), name, err
}

// optionalArg returns the command's one argument, or fallback.
func optionalArg(args []string, fallback string) string {
	if len(args) == 0 {
		return fallback
	}
	return args[0]
}

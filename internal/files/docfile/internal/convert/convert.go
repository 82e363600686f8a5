// Package convert runs the programs that take the text out of a file, and has the limit on the size of that text.
package convert

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"

	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = 64 << 20

// MaxMarkupBytes bounds the HTML that holds such a text. A table of one-letter cells takes some five times its text.
const MaxMarkupBytes = 6 * MaxBytes

// ErrTooLarge is the error for a file that unpacks to more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("its text is over the limit of %d MiB", MaxBytes>>20)

// Run passes a file's data through a program, and returns what the program prints.
// It stops the program and returns [ErrTooLarge] as soon as the output is over [MaxBytes].
func Run(ctx context.Context, converter tool.Tool, data []byte, args ...string) (text []byte, err error) {
	err = Stream(ctx, converter, data, args, func(printed io.Reader) (err error) {
		if text, err = io.ReadAll(io.LimitReader(printed, MaxBytes+1)); len(text) > MaxBytes {
			return ErrTooLarge
		}
		return err
	})
	return text, err
}

// Stream passes a file's data through a program, and gives read what the program prints. It stops the program if read fails.
func Stream(ctx context.Context, converter tool.Tool, data []byte, args []string, read func(io.Reader) error) error {
	program, err := converter.Find()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint firstBytes
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &complaint
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", converter.Name, err)
	}
	if err := read(printed); err != nil {
		cmd.Process.Kill()
		cmd.Wait()
		return err
	}
	if err := cmd.Wait(); err != nil {
		if _, tooOld := converter.CheckVersion(ctx); tooOld != nil {
			return tooOld
		}
		return fmt.Errorf("%s cannot read it (%w): %s", converter.Name, err, bytes.TrimSpace(complaint))
	}
	return nil
}

// A firstBytes is a writer that keeps only the start of its input, since a damaged file can make a program complain without end.
type firstBytes []byte

func (f *firstBytes) Write(data []byte) (int, error) {
	const maxBytes = 200
	*f = append(*f, data[:min(len(data), maxBytes-len(*f))]...)
	return len(data), nil
}

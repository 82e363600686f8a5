package doc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"

	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// Convert passes a file's data through a program, and returns what the program prints.
// It stops the program and returns [ErrTooLarge] as soon as that is over [MaxBytes].
func Convert(ctx context.Context, converter tool.Tool, data []byte, args ...string) ([]byte, error) {
	program, err := converter.Find()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint head
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &complaint
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", converter.Name, err)
	}
	text, err := io.ReadAll(io.LimitReader(printed, MaxBytes+1))
	if len(text) > MaxBytes {
		cmd.Process.Kill()
		cmd.Wait()
		return nil, ErrTooLarge
	}
	if err := cmp.Or(cmd.Wait(), err); err != nil {
		return nil, fmt.Errorf("%s cannot read it (%w): %s", converter.Name, err, bytes.TrimSpace(complaint))
	}
	return text, nil
}

// A head keeps the start of what is written to it, since a damaged file can make a program complain without end.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const maxBytes = 200
	*h = append(*h, data[:min(len(data), maxBytes-len(*h))]...)
	return len(data), nil
}

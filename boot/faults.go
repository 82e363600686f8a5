package boot

import (
	"bytes"
	"fmt"
	"io"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// A faultLog takes a guest's console, and passes on only what the guest says of a function that failed or panicked.
type faultLog struct {
	out  io.Writer
	line []byte
}

func (f *faultLog) Write(p []byte) (int, error) {
	const maxLineBytes = 4 << 10
	for piece := range bytes.Lines(p) {
		f.line = append(f.line, piece[:min(len(piece), maxLineBytes-len(f.line))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		if bytes.HasPrefix(f.line, []byte(protocol.FaultMark)) {
			fmt.Fprintf(f.out, "%s\n", bytes.TrimRight(f.line, "\r\n"))
		}
		f.line = f.line[:0]
	}
	return len(p), nil
}

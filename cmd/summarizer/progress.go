package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// A progress is one line on a terminal that is rewritten as work goes on. If the output is not a terminal, it writes nothing.
type progress struct {
	out   io.Writer
	width int // the length of the line that is showing
}

func newProgress(stderr io.Writer) *progress {
	if file, ok := stderr.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return &progress{out: stderr}
		}
	}
	return &progress{out: io.Discard}
}

func (p *progress) show(line string) {
	p.width, _ = fmt.Fprint(p.out, line)
}

// clear must be called before anything else is printed.
func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprint(p.out, "\r"+strings.Repeat(" ", p.width)+"\r")
		p.width = 0
	}
}

package main

import (
	"fmt"
	"io"
	"strings"
)

// A progress is one line on a terminal that is rewritten as work goes on. If the output is not a terminal, it writes nothing.
type progress struct {
	out   io.Writer
	width int // the length of the line that is showing
}

func newProgress(stderr io.Writer) *progress {
	if screen := terminal(stderr); screen != nil {
		return &progress{out: screen}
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

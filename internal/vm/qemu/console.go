package qemu

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"unicode"
)

// A Nanos crash dump is long and starts with its cause, so an error shows the first and the last lines of the kept text.
const (
	consoleBytes = 16 << 10
	firstLines   = 15
	lastLines    = 10
)

// A console keeps the end of what the guest and QEMU print.
type console struct {
	line chan struct{} // signalled when a line ends
	echo io.Writer

	mu   sync.Mutex
	text []byte
}

func newConsole(echo io.Writer) *console { return &console{line: make(chan struct{}, 1), echo: echo} }

func (c *console) Write(p []byte) (int, error) {
	c.echo.Write(p) // A reader that has gone away must not stop the guest.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = append(c.text, p...)
	c.text = c.text[max(0, len(c.text)-consoleBytes):]
	if bytes.IndexByte(p, '\n') >= 0 {
		select {
		case c.line <- struct{}{}:
		default:
		}
	}
	return len(p), nil
}

func (c *console) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.text)
}

// end returns the kept text for an error message: indented, shortened and safe for a terminal.
func (c *console) end() string {
	var lines []string
	for line := range strings.Lines(c.String()) {
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, line)
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "  "+line)
		}
	}
	if len(lines) > firstLines+lastLines {
		lines[firstLines] = "  ..."
		lines = append(lines[:firstLines+1], lines[len(lines)-lastLines:]...)
	}
	return strings.Join(lines, "\n")
}

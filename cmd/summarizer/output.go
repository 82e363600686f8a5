package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent/server"
)

// printJSON writes result on one line of standard output.
func printJSON[T any](cmd *cobra.Command, result T) error {
	return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
}

// printAnswer writes a route's response on one line of standard output. Unless file is empty,
// the response gets a first member, "file", with that name.
func printAnswer(cmd *cobra.Command, file string, answer server.Answer) error {
	if members := answer.Members; file != "" {
		answer.Members = func(w *server.Writer) {
			w.String("file", file)
			members(w)
		}
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n", answer.JSON())
	return err
}

// printError reports a failure that does not end the command.
func printError(cmd *cobra.Command, err error) { cmd.PrintErrln(printable(err.Error())) }

// printable writes out the control characters of s as escapes, line breaks and tabs included, so that a file's name or text cannot forge a line.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A textWriter is the command's standard output or error. It writes out each character that could drive
// a terminal or reorder a line as an escape such as \u202e. In JSON, that escape stands for the same character.
type textWriter struct{ raw io.Writer }

func (w textWriter) Write(p []byte) (int, error) {
	var text bytes.Buffer
	for _, r := range string(bytes.ReplaceAll(p, []byte("\r\n"), []byte("\n"))) {
		breaksOrOverrides := '\u2028' <= r && r <= '\u202e'
		isolates := '\u2066' <= r && r <= '\u2069'
		reordersOrBreaks := breaksOrOverrides || isolates
		drivesTerminal := unicode.IsControl(r) && r != '\n' && r != '\t'
		if reordersOrBreaks || drivesTerminal {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	if _, err := text.WriteTo(w.raw); err != nil {
		return 0, err
	}
	return len(p), nil
}

// terminal returns the terminal that an output of the command goes to, or nil.
func terminal(output io.Writer) *os.File {
	text, _ := output.(textWriter)
	if file, ok := text.raw.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return file
		}
	}
	return nil
}

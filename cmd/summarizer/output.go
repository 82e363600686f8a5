package main

import (
	"encoding/json"
	"fmt"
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

// printable writes out the control characters of s as escapes, so that a file's
// name or text can neither drive the terminal nor forge a line.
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

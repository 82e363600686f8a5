package server

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/token"
)

// settings are what an operator chooses through the environment.
type settings struct {
	tokens      token.Hashes
	logRequests bool
}

func readSettings(log io.Writer) (s settings, err error) {
	// LOG is a common name, so a value that is meant for another program does not stop the agent.
	logValue := os.Getenv("LOG")
	s.logRequests = strings.EqualFold(logValue, "requests")
	if logValue != "" && !s.logRequests {
		fmt.Fprintln(log, `warning: LOG is ignored, since its only value is "requests"`)
	}
	if value, isSet := os.LookupEnv(token.Variable); isSet {
		s.tokens, err = token.Parse(value)
	}
	return s, err
}

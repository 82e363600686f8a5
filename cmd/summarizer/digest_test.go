package main

import (
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent"
)

func TestDigestGoesOnPastAnOversizeRequest(t *testing.T) {
	request := func(size int) string {
		const open, end = `{"source":"box","session":{"key":"k","recap":"`, `"}}`
		return open + strings.Repeat("a", size-len(open+end)) + end + "\r\n"
	}
	input := request(3*agent.MaxBodyBytes) + request(agent.MaxBodyBytes) + request(agent.MaxBodyBytes+1) + request(100)
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{"digest", "--json"}, strings.NewReader(input), &stdout, &stderr)
	refused := strings.Contains(stderr.String(), "input:1: ") && strings.Contains(stderr.String(), "input:3: ")
	if pages := strings.Count(stdout.String(), "\n"); status != exitFailure || pages != 2 || !refused {
		t.Errorf("status %d, %d pages and %q; want 1, 2, and lines 1 and 3 refused", status, pages, stderr.String())
	}
}

package protocol

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// The message is a literal so that the guest need not format it at boot.
func TestTooLargeNamesTheLimit(t *testing.T) {
	if limit := fmt.Sprintf(" %d MiB", capacity.MaxBodyBytes>>20); !strings.HasSuffix(TooLarge.Message, limit) {
		t.Errorf("got %q, want it to end in %q", TooLarge.Message, limit)
	}
}

func TestRequestID(t *testing.T) {
	for given, isKept := range map[string]bool{
		"ticket-7": true, strings.Repeat("a", 128): true,
		"": false, strings.Repeat("a", 129): false, "café": false, "a\tb": false,
	} {
		if got := RequestID(given); (got == given) != isKept || got == "" {
			t.Errorf("RequestID(%q) = %q", given, got)
		}
	}
}

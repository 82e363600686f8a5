// Package testkit holds the helpers that the tests of several packages share: texts, hostile requests and a strict client.
package testkit

import (
	"os"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// Require skips the test unless the tools are installed.
func Require(t testing.TB, tools ...tool.Tool) {
	t.Helper()
	for _, tool := range tools {
		if _, err := tool.Find(); err != nil {
			Unavailable(t, err.Error())
		}
	}
}

// Unavailable skips a test that this machine cannot run, or fails the test under REQUIRE_TOOLS=1.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("REQUIRE_TOOLS") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Eventually polls until done returns true. The deadline is generous, so that only a broken test reaches it, and not a slow machine.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

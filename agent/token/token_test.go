package token

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func hashOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

func TestAllow(t *testing.T) {
	hashes, err := Parse(hashOf("old") + ", " + strings.ToUpper(hashOf("new")) + "," + hashOf(""))
	if err != nil {
		t.Fatal(err)
	}
	for header, want := range map[string]bool{
		"Bearer old": true, "bearer  new": true,
		"": false, "Bearer": false, "Bearer ": false, "Bearer Old": false, "Basic old": false, "old": false, "Bearer " + hashOf("old"): false,
	} {
		if got := hashes.Allow(header); got != want {
			t.Errorf("Allow(%q) = %v", header, got)
		}
	}
}

// FuzzParse holds Parse to never leaving an agent open, whatever it is given.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", " ", ",", "a-token", hashOf("a") + ",", hashOf("a")[1:], hashOf("a") + "  -", hashOf("a")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if hashes, err := Parse(value); err == nil && (hashes.Allow("") || len(hashes) != strings.Count(value, ",")+1) {
			t.Errorf("Parse(%q) = %x", value, hashes)
		}
	})
}

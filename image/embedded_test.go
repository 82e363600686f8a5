package image

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestEmbeddedManifest(t *testing.T) {
	text, err := os.ReadFile("../examples/slugify/agent.yaml")
	if err != nil {
		t.Fatal(err)
	}
	own := string(text)
	shorter, _, _ := strings.Cut(own, "errors:\n")
	other := strings.Replace(own, "name: slugify", "name: other", 1)
	for _, tc := range []struct{ name, embedded, given, want string }{
		{"the same", own, own, `"" <nil>`},
		{"none", "", own, `"" <nil>`},
		{"one of two", other + "\x00" + own, own, `"" <nil>`},
		{"more memory", own, strings.Replace(own, "memory_mib: 128", "memory_mib: 1024", 1), `"was built with other resources`},
		{"another agent", other, own, `"" was built with another manifest: it has "name: other" where the image's manifest has "name: slugify"`},
		{"another route", own, strings.Replace(own, "/healthz", "/health", 1), `"" was built with another manifest: it has "health: /healthz"`},
		{"a longer one", own, shorter, `"" was built with another manifest: it has "errors:" where the image's manifest has nothing more`},
		{"a shorter one", shorter, own, `"" was built with another manifest: it has nothing more where the image's manifest has "errors:"`},
	} {
		warning, err := checkEmbeddedManifest([]byte("\x7fELF\x00"+tc.embedded+"{\n  \"openapi\": \x00"), []byte(tc.given))
		if got := fmt.Sprintf("%q %v", warning, err); !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s: got %s, want %s", tc.name, got, tc.want)
		}
	}
}

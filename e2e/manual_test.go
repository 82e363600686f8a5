package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The manual shows what the command makes of the manual itself, so an edit to one page can outdate another.
func TestTheManualShowsRealOutput(t *testing.T) {
	t.Parallel()
	path := "PATH=" + filepath.Dir(summarizer(t)) + ":" + os.Getenv("PATH")
	example := regexp.MustCompile("(?s)```console\n\\$ (summarizer .*?)\n(.*?)```")
	for _, page := range []string{"README.md", "docs/ask.md"} {
		shown := example.FindStringSubmatch(string(must(os.ReadFile("../" + page))(t)))
		if got := run(t, "..", "env", path, "sh", "-c", shown[1]); got != shown[2] {
			t.Errorf("%s: %s now prints:\n%s", page, shown[1], got)
		}
	}
}

func TestTheManualLinksToWhatIsThere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range append(must(filepath.Glob("../docs/*.md"))(t), "../README.md", "../agent/spec.md") {
		for _, match := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))(t)), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || match[2] != "" && !hasHeading(t, target, match[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, match[0])
			}
		}
	}
}

func hasHeading(t *testing.T, page, anchor string) bool {
	asAnchor := strings.NewReplacer("# ", "#", " ", "-", ",", "", "`", "")
	return strings.Contains(asAnchor.Replace(strings.ToLower(string(must(os.ReadFile(page))(t)))), "#"+anchor+"\n")
}

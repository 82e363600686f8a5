package tool

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
)

// These are the oldest releases that read documents rightly. pandoc has had --sandbox since 2.15.
const (
	OldestPandoc    = "2.15"
	OldestPDFToText = "21.03"
)

var firstVersion = regexp.MustCompile(`\d+(\.\d+)+`)

// CheckVersion returns the version that pandoc or pdftotext states, or "". It returns an error only for a version that is too old.
func (t Tool) CheckVersion(ctx context.Context) (version string, tooOld error) {
	oldest := map[Tool]string{Pandoc: OldestPandoc, PDFToText: OldestPDFToText}[t]
	stated, _ := exec.CommandContext(ctx, t.Program, "-v").CombinedOutput()
	version = string(firstVersion.Find(stated))
	return version, t.checkAge(version, oldest)
}

func (t Tool) checkAge(version, oldest string) error {
	if version != "" && slices.Compare(versionNumbers(version), versionNumbers(oldest)) < 0 {
		return fmt.Errorf("%s %s is too old, want %s or later; install it with: %s", t.Name, version, oldest, t.Install())
	}
	return nil
}

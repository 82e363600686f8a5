package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// TestFilesLoseNoWords has a file for each kind of input whose words a reader could lose or change.
func TestFilesLoseNoWords(t *testing.T) {
	checkFileCases(t, "testdata/cases/files.jsonl")
}

// TestFilesGiveNoWrongFact has a file for each way in which a reader could join, drop or refuse what a document says.
func TestFilesGiveNoWrongFact(t *testing.T) {
	checkFileCases(t, "testdata/cases/readers.jsonl")
}

// TestFilesGiveWhatTheirReaderSees has a file for each way in which a reader could show what is hidden, or misread what is shown.
func TestFilesGiveWhatTheirReaderSees(t *testing.T) {
	checkFileCases(t, "testdata/cases/facts.jsonl")
}

// TestPassagesMisleadNobody has a file for each way in which a passage could put a fact under the wrong label or name.
func TestPassagesMisleadNobody(t *testing.T) {
	checkFileCases(t, "testdata/cases/answers.jsonl")
}

// checkFileCases summarises the file of each case, or asks the case's question of it.
func checkFileCases(t *testing.T, path string) {
	cases, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		c := testkit.Decode[struct {
			File, Ask         string
			Flags, Has, Lacks []string
			Found             *bool
			HasOne            []string `json:"has_one"`
		}](t, line)
		t.Run(c.File, func(t *testing.T) {
			if filepath.Ext(c.File) == ".pdf" {
				testkit.Require(t, tool.PDFToText)
			}
			command := []string{"summarize"}
			if c.Ask != "" {
				command = []string{"ask", c.Ask}
			} else if c.Flags == nil {
				c.Flags = []string{"--max-words", "1000"}
			}
			var out, complaint strings.Builder
			status := run(t.Context(), slices.Concat(command, []string{filepath.Join("testdata/cases/files", c.File)}, c.Flags), nil, &out, &complaint)
			has := func(part string) bool { return strings.Contains(out.String(), part) }
			lacks := func(part string) bool { return !has(part) }
			isRightStatus := status == 0 || c.Ask != "" && status == 3
			isWronglyFound := c.Found != nil && *c.Found != (status == 0)
			lacksAll := c.HasOne != nil && !slices.ContainsFunc(c.HasOne, has)
			if !isRightStatus || isWronglyFound || lacksAll || slices.ContainsFunc(c.Has, lacks) || slices.ContainsFunc(c.Lacks, has) {
				t.Errorf("got status %d and %s%s", status, &out, &complaint)
			}
		})
	}
}

func TestPassagesAreCitedAsPeopleLookThemUp(t *testing.T) {
	t.Chdir("testdata/cases/files")
	for _, tc := range []struct{ question, file, want string }{
		{"What interest do late fees bear?", "contract.docx", "contract.docx  7.2\n"},
		{"What does Dredging cost?", "deck.pptx", "deck.pptx (page 2)  Harbour plan > Figures\n"},
		{"When is Dredging due?", "fees.xlsx", "fees.xlsx  Works\n"},
		{"What interest do late fees bear?", "contract.md", "contract.md:6  Terms\n"},
	} {
		var out, complaint strings.Builder
		if run(t.Context(), []string{"ask", tc.question, tc.file}, nil, &out, &complaint); !strings.HasPrefix(out.String(), tc.want) {
			t.Errorf("got %s%s, want it to start with %q", &out, &complaint, tc.want)
		}
	}
}

func TestAFolderOfMail(t *testing.T) {
	const message = "From ada@example.org Mon Mar  2 10:00:00 2026\nFrom: ada@example.org\nSubject: Crane\nContent-Type: text/plain; charset="
	dir := t.TempDir()
	for name, data := range map[string]string{
		"Inbox":    message + "x-none\n\n\xff\n\n" + message + "koi8-r\n\nThe crane is called \xed\xc9\xd2.\n",
		"Makefile": "crane: hook\n\tpaint crane\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out, complaint strings.Builder
	status := run(t.Context(), []string{"ask", "crane", dir}, nil, &out, &complaint)
	isNamed := strings.Contains(complaint.String(), `Inbox: message 1 was not read in full: its charset "x-none" is not known`)
	if status != 0 || !isNamed || !strings.Contains(out.String(), "The crane is called Мир.") || strings.Contains(out.String(), "paint") {
		t.Errorf("got status %d and %s%s", status, &out, &complaint)
	}
}

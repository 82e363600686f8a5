package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// writeGuides fills a folder with Markdown files of some 15 KB each, and puts one fact in the last.
func writeGuides(b *testing.B, files int) (dir string) {
	dir = b.TempDir()
	paragraphs := strings.Split(testkit.Document("en", 300_000), "\n\n")
	for i, next := 0, 0; i < files; i++ {
		var text strings.Builder
		for ; text.Len() < 15_000; next++ {
			fmt.Fprintf(&text, "## Part %[1]d\n\n%[2]s\n\n- See [the **other** part](part%[1]d.md).\n\n", next, paragraphs[next%len(paragraphs)])
		}
		if i == files-1 {
			text.WriteString("The rento mimi zeppelin was painted green.\n")
		}
		check(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%05d.md", i)), []byte(text.String()), 0o644))
	}
	return dir
}

// BenchmarkAskFolder asks one question of 15 MB. It takes turns with sqlite3 building an FTS5 index and asking once, and with grep as the floor.
// It also compares the command's peak memory with that for a tenth of the files.
func BenchmarkAskFolder(b *testing.B) {
	testkit.Require(b, tool.SQLite)
	large, small := writeGuides(b, 1000), writeGuides(b, 100)
	// The first two of the question's made-up words are in every file, so that each has to be scored.
	const question = "rento mimi zeppelin painted"
	measure := func(dir string, command ...string) (seconds, peakMemory float64) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		start := time.Now()
		if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), "99.md") { // That is the last file.
			b.Fatalf("%s gives %.200q (error %v)", command[0], out, err)
		}
		return time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	index := `create virtual table t using fts5(name unindexed, text, tokenize='porter unicode61'); insert into t select name, data from fsdir('.') where name like '%.md';
		select name, snippet(t, 1, '', '', '', 30) from t where t match '` + strings.ReplaceAll(question, " ", " OR ") + `' order by rank limit 1`
	summarizer(b) // It is built before anything is timed.
	var ours, sqlite, grep, memory, smallMemory float64
	for b.Loop() {
		seconds, peak := measure(large, summarizer(b), "ask", question, ".")
		ours, memory = ours+seconds, memory+peak
		seconds, _ = measure(large, "sqlite3", ":memory:", index)
		sqlite += seconds
		seconds, _ = measure(large, "grep", "-ri", "zeppelin", ".")
		grep += seconds
		_, peak = measure(small, summarizer(b), "ask", question, ".")
		smallMemory += peak
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*ours/float64(b.N), "ask-ms")
	b.ReportMetric(ours/sqlite, "x-sqlite")
	b.ReportMetric(grep/sqlite, "grep-x-sqlite")
	b.ReportMetric(memory/smallMemory, "x-memory")
}

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// writeDocuments fills a folder with so many files, a hundred in each folder below it. They differ in length, and so finish out of order.
func writeDocuments(t testing.TB, files int) (dir string) {
	dir = t.TempDir()
	texts := []string{testkit.Document("en", 3000), testkit.Story, testkit.Document("en", 500)}
	for i := range files {
		path := filepath.Join(dir, fmt.Sprintf("%03d/%05d.txt", i/100, i))
		os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(texts[i%len(texts)]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestManyFilesKeepTheirOrder(t *testing.T) {
	const files = 300
	var out strings.Builder
	status := run(t.Context(), []string{"summarize", writeDocuments(t, files)}, nil, &out, io.Discard)
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if status != 0 || len(lines) != files {
		t.Fatalf("got status %d and %d lines", status, len(lines))
	}
	for i, line := range lines {
		if !strings.Contains(line, fmt.Sprintf("%05d.txt: ", i)) {
			t.Fatalf("line %d is %.100q", i, line)
		}
	}
}

// A heapWatcher notes the most live heap, at every hundredth line that is written to it.
type heapWatcher struct {
	lines int
	most  uint64
}

func (w *heapWatcher) Write(line []byte) (int, error) {
	if w.lines++; w.lines%100 == 0 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		w.most = max(w.most, stats.HeapAlloc)
	}
	return len(line), nil
}

// BenchmarkManyFiles compares the live heap for 10,000 files with that for 1,000.
func BenchmarkManyFiles(b *testing.B) {
	few, many := writeDocuments(b, 1000), writeDocuments(b, 10_000)
	var forFew, forMany heapWatcher
	for b.Loop() {
		if run(b.Context(), []string{"summarize", few}, nil, &forFew, os.Stderr)+run(b.Context(), []string{"summarize", many}, nil, &forMany, os.Stderr) != 0 {
			b.Fatal("the command failed")
		}
	}
	b.ReportMetric(float64(forMany.most)/1e6, "live-MB")
	b.ReportMetric(float64(forMany.most)/float64(forFew.most), "x-memory")
}

package summarize_test

import (
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// The guest takes bodies of 2 MiB and dies at about 40 MiB of heap.
func TestLargestRequestFitsTheGuest(t *testing.T) {
	const size, limit = 2 << 20, 14 << 20
	for _, s := range shapes() {
		if !s.large {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			text := s.text(size)
			// The worst budget just misses the whole text: all is ranked, and nearly all returned.
			budget := word.Count(text) - 1
			got := coldBytes(func() { mustSummarize(t, text, summarize.Options{MaxWords: budget}) })
			if t.Logf("%.1f MiB", float64(got)/(1<<20)); got > limit {
				t.Errorf("allocated %d bytes, want at most %d", got, limit)
			}
		})
	}
}

func TestSteadyStateAllocations(t *testing.T) {
	const handful = 3
	for _, tag := range []string{"en", "ru", "zh"} {
		text := prose(tag, 10_000)
		// The least of several runs, as a pool may drop its workspace at any time.
		least := math.Inf(1)
		for range 10 {
			least = min(least, testing.AllocsPerRun(1, func() { mustSummarize(t, text, summarize.Options{MaxWords: 100}) }))
		}
		if least > handful {
			t.Errorf("%s: %v allocations, want at most %d", tag, least, handful)
		}
	}
}

func TestSentencesAllocatesNothing(t *testing.T) {
	result, bytes := mustSummarize(t, prose("en", 500), summarize.Options{MaxWords: 200}), 0
	allocations := testing.AllocsPerRun(5, func() {
		for s := range result.Sentences() {
			bytes += len(s.Text)
		}
	})
	if allocations != 0 || bytes == 0 {
		t.Errorf("read %d bytes with %v allocations, want some with none", bytes, allocations)
	}
}

func TestResultOutlivesTheRequestBuffer(t *testing.T) {
	const text = "The night train to the coast was cancelled after heavy snow blocked the pass."
	for _, tag := range []string{"en", "pl-PL", "fr"} {
		for _, budget := range []int{5, 100} {
			buffer := []byte(tag + text)
			request := unsafe.String(&buffer[0], len(buffer))
			got := mustSummarize(t, request[len(tag):], summarize.Options{MaxWords: budget, Language: request[:len(tag)]})
			copy(buffer, strings.Repeat("x", len(buffer)))
			want := mustSummarize(t, text, summarize.Options{MaxWords: budget, Language: tag})
			if got.Summary != want.Summary || got.Language != want.Language || got.Warning != want.Warning {
				t.Errorf("after the buffer was reused: got %+v, want %+v", got, want)
			}
		}
	}
}

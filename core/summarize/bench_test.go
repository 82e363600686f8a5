package summarize_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func mustSummarize(t testing.TB, text string, opts summarize.Options) summarize.Result {
	result, err := summarize.Summarize(text, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func timeOf(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// coldBytes returns the bytes that f allocates when no workspace is pooled.
func coldBytes(f func()) uint64 {
	runtime.GC()
	runtime.GC() // a pool keeps its contents through one collection
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func BenchmarkSummarize(b *testing.B) {
	for _, tag := range []string{"en", "ru", "zh"} {
		for _, words := range []int{100, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", tag, words), func(b *testing.B) {
				text := prose(tag, words)
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					mustSummarize(b, text, summarize.Options{MaxWords: 50})
				}
			})
		}
	}
}

// BenchmarkScaling reports how many times the time and memory grow when a text grows tenfold,
// for a small budget, one of a twentieth of its bytes, and no limit.
func BenchmarkScaling(b *testing.B) {
	const size = 100_000
	run := func(name, small, large string) {
		for _, budget := range []struct {
			name         string
			small, large int
		}{{"100", 100, 100}, {"part", size / 20, size / 2}, {"all", math.MaxInt, math.MaxInt}} {
			b.Run(name+"/"+budget.name, func(b *testing.B) {
				once := func() { mustSummarize(b, small, summarize.Options{MaxWords: budget.small}) }
				tenfold := func() { mustSummarize(b, large, summarize.Options{MaxWords: budget.large}) }
				memory := float64(coldBytes(tenfold)) / float64(coldBytes(once))
				// Ten small runs are timed together, so that both sides are as likely to be interrupted.
				tenTimes := func() {
					for range 10 {
						once()
					}
				}
				fastest, fastestTenfold := time.Hour, time.Hour
				for b.Loop() {
					fastest, fastestTenfold = min(fastest, timeOf(tenTimes)/10), min(fastestTenfold, timeOf(tenfold))
				}
				b.ReportMetric(float64(fastestTenfold)/float64(fastest), "x-time")
				b.ReportMetric(memory, "x-memory")
			})
		}
	}
	run("prose", prose("en", size/6), prose("en", 10*size/6))
	for _, s := range shapes() {
		run(s.name, s.text(size), s.text(10*size))
	}
}

package summarize_test

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"strings"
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

// countWords is what an ordinary word-counting service does with a request.
func countWords(b *testing.B, body []byte) map[string]int {
	var request struct{ Text string }
	if err := json.Unmarshal(body, &request); err != nil {
		b.Fatal(err)
	}
	counts := map[string]int{}
	for _, w := range strings.Fields(request.Text) {
		counts[strings.ToLower(w)]++
	}
	return counts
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

// BenchmarkAgainstCounting reports the time to summarise 10,000 words over the time to count them.
// The two take turns, so that a noisy machine slows both.
func BenchmarkAgainstCounting(b *testing.B) {
	for _, tag := range []string{"en", "ru", "zh"} {
		b.Run(tag, func(b *testing.B) {
			text := prose(tag, 10_000)
			body, err := json.Marshal(map[string]string{"text": text})
			if err != nil {
				b.Fatal(err)
			}
			var ours, counting time.Duration
			for b.Loop() {
				ours += timeOf(func() { mustSummarize(b, text, summarize.Options{MaxWords: summarize.DefaultMaxWords}) })
				counting += timeOf(func() { countWords(b, body) })
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(counting)/float64(b.N), "counting-ns/op")
			b.ReportMetric(float64(ours)/float64(counting), "ratio")
		})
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

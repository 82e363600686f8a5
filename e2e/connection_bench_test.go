package e2e

import (
	"fmt"
	"os"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/stats"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// BenchmarkNewConnection compares 1,000 words on a new connection, and on one that has been idle, with the
// same on a connection that is in use. Through boot, only a pause makes the connection to the guest a new one.
func BenchmarkNewConnection(b *testing.B) {
	// pause is longer than boot keeps its connections, and than QEMU's network stays up to speed.
	const pause = 1200 * time.Millisecond
	type place struct {
		name, url                     string
		kept, fresh, afterPause, idle []time.Duration
	}
	places := []*place{
		{name: "through boot", url: bootCommand(b, realImage(b), "--accel", "tcg").awaitURL(b)},
		{name: "ops' machine", url: startOnOpsMachine(b, buildImage(b, guest(b), "--dhcp"), boot.TCG, firstSummary).url},
		{name: "Nomad's machine", url: startBareVM(b, realImage(b), boot.TCG).url},
	}
	request := testkit.Post("/summarize", documentRequest)
	timed := func(times *[]time.Duration, exchange func()) {
		start := time.Now()
		exchange()
		*times = append(*times, time.Since(start))
	}
	for b.Loop() {
		for _, p := range places {
			c := testkit.Open(b, p.url, "")
			onKept := func() { c.Want(b, 200, request) }
			onNew := func() { testkit.Want(b, p.url, 200, request) }
			onKept()
			timed(&p.kept, onKept)
			timed(&p.fresh, onNew)
			time.Sleep(pause)
			timed(&p.idle, onKept)
			time.Sleep(pause)
			timed(&p.afterPause, onNew)
			c.Close()
		}
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nmedians of %d\tkept, ms\tnew, of kept\tnew after a pause\tkept after a pause\n", b.N)
	for _, p := range places {
		kept := stats.Median(p.kept)
		ratio := func(times []time.Duration) float64 { return float64(stats.Median(times)) / float64(kept) }
		fmt.Fprintf(table, "%s\t%.1f\t%.2f\t%.2f\t%.2f\n", p.name, stats.Milliseconds(kept), ratio(p.fresh), ratio(p.afterPause), ratio(p.idle))
	}
	table.Flush()
	b.ReportMetric(0, "ns/op")
}

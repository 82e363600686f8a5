package proxy

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// counts are the figures that the guest cannot know, because those requests have not reached it.
type counts struct {
	inHandler atomic.Int64 // requests that have not been answered in full
	waiting   atomic.Int64 // requests, other than checks, that are being read or are queued

	mu       sync.Mutex
	refusals map[string]int64 // by reason
}

func (c *counts) noteRefusal(r *protocol.Refusal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refusals[r.Reason]++
}

// addOwnMetrics adds the proxy's waiting and refused requests to the guest's own series. The proxy never
// sends the guest more than it can take, so the guest's figures alone would show no overload at all.
func (p *Proxy) addOwnMetrics(scrape []byte) []byte {
	agent := p.manifest.Name
	own := map[string]int64{protocol.MetricName(agent, "requests_in_flight"): p.counts.waiting.Load()}
	p.counts.mu.Lock()
	for reason, count := range p.counts.refusals {
		own[protocol.MetricName(agent, fmt.Sprintf("refusals_total{reason=%q}", reason))] = count
	}
	p.counts.mu.Unlock()

	var merged []byte
	isOurServer := false
	for line := range strings.Lines(string(scrape)) {
		series, valueText, _ := strings.Cut(strings.TrimSpace(line), " ")
		more, isShared := own[series]
		if value, err := strconv.ParseInt(valueText, 10, 64); err == nil && isShared {
			line, isOurServer = fmt.Sprintln(series, value+more), true
		}
		merged = append(merged, line...)
	}
	if isOurServer { // Another server's metrics may be in a format that allows no added line.
		merged = append(merged, p.awakeMetric(1)...)
	}
	return merged
}

// awakeMetric returns the gauge that is 1 while the guest is running, and 0 while it is asleep.
func (p *Proxy) awakeMetric(value int) string {
	name := protocol.MetricName(p.manifest.Name, "guest_awake")
	return fmt.Sprintf("# HELP %[1]s Whether the guest is running.\n# TYPE %[1]s gauge\n%[1]s %d\n", name, value)
}

package proxy

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// counts are what the guest cannot know, because it happened in front of it.
type counts struct {
	inHandler atomic.Int64 // requests that have not been answered in full
	held      atomic.Int64 // requests for work that are being read or are queued

	mu       sync.Mutex
	refusals map[string]int64 // by reason
}

func (c *counts) noteRefusal(r *refusal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusals == nil {
		c.refusals = map[string]int64{}
	}
	c.refusals[r.reason]++
}

func (p *Proxy) metricName(name string) string {
	return strings.ReplaceAll(p.manifest.Name, "-", "_") + "_" + name
}

// addOwnMetrics adds the requests that the proxy holds or has refused to the guest's series
// for those, so that an alert on overload works the same with the proxy and without.
func (p *Proxy) addOwnMetrics(scrape []byte) []byte {
	own := map[string]int64{p.metricName("requests_in_flight"): p.counts.held.Load()}
	p.counts.mu.Lock()
	for reason, count := range p.counts.refusals {
		own[p.metricName(fmt.Sprintf("refusals_total{reason=%q}", reason))] = count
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
	if isOurServer { // Another program's metrics may be in a format that nothing can be added to.
		merged = append(merged, p.awakeMetric(true)...)
	}
	return merged
}

func (p *Proxy) awakeMetric(awake bool) string {
	value := 0
	if awake {
		value = 1
	}
	return fmt.Sprintf("# HELP %[1]s Whether the guest is running.\n# TYPE %[1]s gauge\n%[1]s %d\n", p.metricName("guest_awake"), value)
}

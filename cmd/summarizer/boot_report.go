package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/stats"
)

// A bootReport gives the times of one or more starts of a guest.
type bootReport struct {
	MedianMS float64    `json:"median_ms"`
	P95MS    float64    `json:"p95_ms"`
	BudgetMS int        `json:"budget_ms"`
	Accel    boot.Accel `json:"accel"`
	Start    string     `json:"start"`
	Runs     int        `json:"runs"`
	WaitMS   float64    `json:"wait_ms,omitempty"` // from the command's own start until the agent is served
	URL      string     `json:"url,omitempty"`
}

// commandStarted is roughly when this process began.
var commandStarted = time.Now()

// printStarted reports the one start of an agent that is now served at url.
func printStarted(cmd *cobra.Command, report bootReport, url string, asJSON bool) error {
	report.URL, report.WaitMS = url, stats.Milliseconds(time.Since(commandStarted))
	return report.print(cmd, asJSON)
}

func newBootReport(options boot.Options, accel boot.Accel, restored bool, times ...time.Duration) bootReport {
	r := bootReport{
		MedianMS: stats.Milliseconds(stats.Median(times)), P95MS: stats.Milliseconds(stats.P95(times)),
		BudgetMS: options.Manifest.Resources.BootTimeoutMS, Accel: accel, Start: "cold", Runs: len(times),
	}
	if restored {
		r.Start = "snapshot"
	}
	return r
}

func (r bootReport) overBudget() bool { return r.MedianMS > float64(r.BudgetMS) }

func (r bootReport) String() string {
	start, times, verdict := "cold boot", fmt.Sprintf("%.0f ms", r.MedianMS), "within"
	if r.Start == "snapshot" {
		start = "snapshot restore"
	}
	if r.Runs > 1 {
		times = fmt.Sprintf("median %s, p95 %.0f ms over %d runs", times, r.P95MS, r.Runs)
	}
	if r.overBudget() {
		verdict = "over"
	}
	report := fmt.Sprintf("%s under %s: %s, %s the budget of %d ms", start, r.Accel, times, verdict, r.BudgetMS)
	if r.WaitMS > 0 {
		report += fmt.Sprintf("; the whole wait was %.0f ms", r.WaitMS)
	}
	return report
}

func (r bootReport) print(cmd *cobra.Command, asJSON bool) error {
	if r.overBudget() && r.Accel == boot.TCG && r.Start == "cold" {
		defer cmd.PrintErrln("under emulation, --snapshot starts faster")
	}
	if asJSON {
		return printJSON(cmd, r)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), r)
	return err
}

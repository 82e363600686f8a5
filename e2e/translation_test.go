package e2e

import (
	"slices"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
)

// These tests hold the boot's cost where a time would be too noisy. Each takes the median of so many starts.
const countedStarts = 15

func medianOf(measure func() float64) (median float64, all []float64) {
	for range countedStarts {
		all = append(all, measure())
	}
	slices.Sort(all)
	return all[countedStarts/2], all
}

// A busy host interrupts a guest more often, which adds blocks. So the agent takes turns with a bare handler that gets the same request.
func TestTranslatedBlocks(t *testing.T) {
	t.Run("amd64", func(t *testing.T) {
		const maxRatio = 1.2
		agent := onOurMachine(t, realImage(t), boot.TCG, firstSummary)
		bare := onOurMachine(t, buildImage(t, buildGuest(t, "./testdata/bare", "-tags=loader", "-ldflags=-s -w -E nanos_entry")), boot.TCG, firstSummary)
		ratio, all := medianOf(func() float64 { return float64(agent().blocks) / float64(bare().blocks) })
		if t.Logf("%.3f", all); ratio > maxRatio {
			t.Errorf("by the first summary QEMU translated %.3f times as many blocks as for a bare handler, want at most %v", ratio, maxRatio)
		}
	})
	t.Run("arm64", func(t *testing.T) {
		const maxBlocks = 26_500
		agent := onOurMachine(t, arm64Image(t), boot.TCG, textSummary)
		blocks, all := medianOf(func() float64 { return float64(agent().blocks) })
		if t.Log(all); blocks > maxBlocks {
			t.Errorf("QEMU translated %v blocks by the first summary, want at most %d", blocks, maxBlocks)
		}
	})
}

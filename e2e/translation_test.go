package e2e

import (
	"slices"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/stats"
)

// This test holds the boot's cost where a time would be too noisy. A busy host interrupts a guest
// more often, which adds blocks. So the agent takes turns with a bare handler, and their ratio is bounded.
func TestTranslatedBlocks(t *testing.T) {
	t.Run("amd64", func(t *testing.T) {
		bare := buildImage(t, buildGuest(t, "./testdata/bare", "-tags=loader", "-ldflags=-s -w -E nanos_entry"))
		wantFewBlocks(t, 1.2, onOurMachine(t, realImage(t), boot.TCG, firstSummary), onOurMachine(t, bare, boot.TCG, firstSummary))
	})
	// Here the agent gets 300 words, and the kernel is a smaller share of the work. The ratio allows 26,500 blocks on an idle host.
	t.Run("arm64", func(t *testing.T) {
		agent := onOurMachine(t, arm64Image(t), boot.TCG, textSummary)
		bare := buildImage(t, buildGuestFor(t, "arm64", "./testdata/bare"))
		wantFewBlocks(t, 1.269, agent, onOurMachine(t, bare, boot.TCG, firstSummary))
	})
}

func wantFewBlocks(t *testing.T, maxRatio float64, agent, bare func() measure) {
	const starts = 25
	var ratios []float64
	var bareBlocks []int64
	for i := range starts {
		bareBlocks = append(bareBlocks, bare().blocks)
		ratios = append(ratios, float64(agent().blocks)/float64(bareBlocks[i]))
	}
	slices.Sort(ratios)
	median := ratios[starts/2]
	t.Logf("median %.3f of %d blocks; all: %.3f", median, stats.Median(bareBlocks), ratios)
	if median > maxRatio {
		t.Errorf("by the first summary QEMU translated %.3f times as many blocks as for a bare handler, want at most %v", median, maxRatio)
	}
}

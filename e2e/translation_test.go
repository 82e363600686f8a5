package e2e

import (
	"slices"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
)

// TestTranslatedBlocks holds the boot's cost where a time would be too noisy. A busy host only adds blocks,
// since the guest is interrupted more often, so the least of several starts counts.
func TestTranslatedBlocks(t *testing.T) {
	for name, tc := range map[string]struct {
		image func(testing.TB) string
		bound int64
	}{"amd64": {realImage, 35_000}, "arm64": {arm64Image, 26_500}} {
		t.Run(name, func(t *testing.T) {
			start := onOurMachine(t, tc.image(t), boot.TCG, textSummary)
			var blocks []int64
			for len(blocks) < 3 || len(blocks) < 15 && slices.Min(blocks) > tc.bound {
				blocks = append(blocks, start().blocks)
			}
			if t.Log(blocks); slices.Min(blocks) > tc.bound {
				t.Errorf("QEMU translated %d blocks by the first summary, want at most %d", slices.Min(blocks), tc.bound)
			}
		})
	}
}

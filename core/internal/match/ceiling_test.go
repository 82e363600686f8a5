package match

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

func TestNoUnitIsAboveItsCeiling(t *testing.T) {
	pieces := strings.Split("pump |Pumps |valve |failed |valley |many |the |12 |. |. |. |:\n\n- |\n\n|\n\n# |\n\n## |\n\n## Abstract\n\n|\n\na | b\n--|--\npump | ", "|")
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		for range random.IntN(120) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		document, err := read.Read(text.String(), read.Options{Format: read.Markdown})
		if err != nil {
			t.Fatal(err)
		}
		query := NewQuery([]string{"pump", "How many pump valves failed?", `"the pump" valve|failed`}[seed%3])
		d := query.Scan(document, "")
		sketch, weights := d.Sketch(), query.Weigh(&d.Counts)
		if top, ceiling := d.Score(weights, 1), weights.Ceiling(&d.Profile, sketch); top > ceiling {
			t.Fatalf("seed %d: the best unit has %v, over the ceiling of %v, in %q", seed, top, ceiling, &text)
		}
	}
}

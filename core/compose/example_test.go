package compose_test

import (
	"fmt"
	"log"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

func ExampleCompose() {
	dbMD := `---
type: db-md
---
## Schemas
### shipment
- summary_template: {crates} crates for {customer}, due {due}
`
	document := `---
type: shipment
crates: 12
customer: [[customers/harbour-cafe]]
due: 2026-04-02
---
Leave them at the side door.
`
	result, err := compose.Compose(compose.Request{Document: document, DBMD: &dbMD})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s (from the %s)\n", result.Summary, result.Source)
	// Output: 12 crates for harbour-cafe, due 2026-04-02 (from the template)
}

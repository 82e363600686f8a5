// This program issues random tokens, and tells its time. The test generates agent.go, which it needs.
package main

import (
	"context"
	"crypto/rand"
	"time"
)

func main() { NewAgent(issue).Main() }

func issue(context.Context, IssueRequest) (IssueResponse, error) {
	return IssueResponse{Token: rand.Text(), UnixMs: int(time.Now().UnixMilli())}, nil
}

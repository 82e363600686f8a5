// This program sends events, and then ends as it is asked to. The test generates agent.go, which it needs.
package main

import (
	"context"
	"errors"
	"sync/atomic"
)

var runs, ended atomic.Int64

func main() { NewAgent(tick).Main() }

func tick(ctx context.Context, request TickRequest, events TickEvents) (TickResponse, error) {
	runs.Add(1)
	for n := range request.Count {
		if err := events.Tick(TickTick{N: n}); err != nil {
			return TickResponse{}, err
		}
	}
	switch request.Then {
	case "wait":
		if <-ctx.Done(); ctx.Err() == context.Canceled {
			ended.Add(1)
		}
		return TickResponse{}, ctx.Err()
	case "fail":
		return TickResponse{}, errors.New("as asked")
	}
	for request.Then == "spin" {
		runs.Load()
	}
	return TickResponse{Runs: int(runs.Load()), Ended: int(ended.Load())}, nil
}

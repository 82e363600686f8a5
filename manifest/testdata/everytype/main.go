// This program gives back what it is sent. The test generates agent.go, which it needs.
package main

import (
	"context"
	"fmt"
)

func main() {
	NewAgent(echo, names, func(context.Context, EmptyRequest) (EmptyResponse, error) { return EmptyResponse{}, nil }).Main()
}

func echo(_ context.Context, in EchoRequest) (EchoResponse, error) {
	if in.Text == "no" {
		return EchoResponse{}, fmt.Errorf("text: %w", ErrEchoTheTextIsNo)
	}
	out := EchoResponse{Text: in.Text, Tables: in.Tables, Anything: in.Anything}
	out.Options = fmt.Sprint(in.Options.Mode, in.Options.HasMode, in.Options.Tags, in.Options.Box.Width, in.Options.Box.Height)
	if in.HasNumbers {
		out.Numbers = in.Numbers
		out.Size = &EchoResponseSize{Area: new(0)}
	}
	if in.HasGrid {
		out.Grid = in.Grid
	}
	if in.HasList {
		out.List = in.List
	}
	for _, row := range in.Rows {
		out.Rows = append(out.Rows, EchoResponseRowsItem{On: row.On})
	}
	return out, nil
}

func names(_ context.Context, in NewAgent2Request) (NewAgent2Response, error) {
	return NewAgent2Response{Values: []int{in.AB, in.AB2, in.HasAB, in.X, in.X1, in.Type}, Warning: "mine"}, nil
}

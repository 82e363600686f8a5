package agent

import (
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// start serves the agent on loopback until the test ends, or until stop has it drain.
func start(t testing.TB) (url string, stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	log, logWriter := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- ListenAndServe(ctx, "127.0.0.1:0", logWriter)
		logWriter.Close()
	}()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	if _, err := fmt.Fscanf(log, "listening on %s\n", &url); err != nil {
		t.Fatal(err)
	}
	go io.Copy(io.Discard, log)
	return url, stop
}

func serve(t testing.TB) (url string) {
	url, _ = start(t)
	return url
}

type errorBody struct{ Error, Kind, Field string }

type summaryBody struct {
	Summary          string
	WordCount        int     `json:"word_count"`
	CompressionRatio float64 `json:"compression_ratio"`
	Warning          string
	Language         string
	Sentences        []struct {
		Text       string
		Start, End int
	}
}

// story returns a request for the summary of testkit.Story, with more members.
func story(members string) string { return `{"text":` + testkit.JSON(testkit.Story) + members + "}" }

var ordinaryRequest = testkit.Post("/summarize", story(""))

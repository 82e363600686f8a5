package main

import (
	"context"
	"fmt"
	"iter"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/folder"
)

// aheadPerCore is how many summaries may wait for a slow file before them, for each core.
const aheadPerCore = 16

// summarizeMany prints a named summary of each file, in order. It reports a bad file and goes on.
func summarizeMany(cmd *cobra.Command, paths []string, options summarize.Options, style summaryStyle) error {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	done, failed := 0, 0
	for pending := range startSummaries(ctx, cmd, filesIn(paths), options) {
		summary := <-pending
		progress.clear()
		done++
		if summary.err != nil {
			failed++
			cmd.PrintErrln(printable(summary.err.Error()))
		} else if err := style.print(cmd, summary.name, summary.result); err != nil {
			return err
		}
		progress.show(fmt.Sprint("files done: ", done))
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d files could not be summarised", failed, done)
	}
	return nil
}

// startSummaries works on one file for each core at a time. For each file in order, it sends the
// channel on which that file's summary will come. It keeps only so far ahead, which bounds memory.
func startSummaries(ctx context.Context, cmd *cobra.Command, files iter.Seq2[string, error], options summarize.Options) <-chan chan fileSummary {
	cores := runtime.GOMAXPROCS(0)
	queue := make(chan chan fileSummary, aheadPerCore*cores)
	working := make(chan struct{}, cores)
	go func() {
		defer close(queue)
		for path, err := range files {
			pending := make(chan fileSummary, 1)
			select {
			case queue <- pending:
			case <-ctx.Done():
				return
			}
			if err != nil {
				pending <- fileSummary{err: err}
				continue
			}
			working <- struct{}{}
			go func() {
				pending <- summarizePath(cmd, path, options)
				<-working
			}()
		}
	}()
	return queue
}

// filesIn yields each path that is not a folder, and the files below each that is.
func filesIn(paths []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, path := range paths {
			if !isFolder(path) {
				if !yield(path, nil) {
					return
				}
				continue
			}
			empty := true
			for file, err := range folder.Files(path, nil) {
				empty = false
				if !yield(file, err) {
					return
				}
			}
			if empty && !yield("", fmt.Errorf("%s holds no files", path)) {
				return
			}
		}
	}
}

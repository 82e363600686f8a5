package main

import (
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// summarizeMany prints a named summary of each file, in order. It reports a bad file and goes on.
func summarizeMany(cmd *cobra.Command, paths []string, options summarize.Options, style summaryStyle) error {
	work := func(path string, err error) fileSummary {
		if err != nil {
			return fileSummary{err: err}
		}
		return summarizePath(cmd, path, options)
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	done, failed := 0, 0
	for summary := range folder.InParallel(filesIn(paths), work) {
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

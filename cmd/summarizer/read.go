package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

func readCommand() *cobra.Command {
	var part docsearch.Part
	var filter docsearch.Filter
	var format string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "read [FILE|DIR]",
		Short: "List a folder's documents, or print a document's outline or text",
		Long: `For a folder, print each document's path, words and title. For a file, print its
text as ask reads it, or its outline, or the section or page that a passage cites.`,
		Example: `  summarizer read reports/
  summarizer read report.pdf --outline
  summarizer read contract.docx --section Payment`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			named, err := checkFileFlags(filter, format)
			if err != nil {
				return err
			}
			job := filesJob(cmd, orStdin(args), filter, named)
			part.HasPage = cmd.Flags().Changed("page")
			if err := part.Check(); err != nil {
				return usageError{err}
			}
			switch path := job.Paths[0]; {
			case !folder.Is(path):
				return printExcerpt(cmd, &job, part, asJSON)
			case part != docsearch.Part{}:
				return usagef("--outline, --section and --page are for one file, and %q is a folder", path)
			}
			return printListing(cmd, &job, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&part.Outline, "outline", false, "print the headings, each with its words and its page or line")
	flags.StringVar(&part.Section, "section", "", "print each section that has this `heading`")
	flags.IntVar(&part.Page, "page", 0, "print this page or slide")
	addFileFlags(cmd, &filter, &format)
	flags.BoolVar(&asJSON, "json", false, "print JSON, as the MCP tools give it")
	return cmd
}

func printListing(cmd *cobra.Command, job *docsearch.Job, asJSON bool) (err error) {
	job.Done = func(err error) {
		if err != nil {
			printError(cmd, err)
		}
	}
	listing := job.ListFiles(cmd.Context(), 0, math.MaxInt)
	if asJSON {
		err = printAnswer(cmd, "", listing.Answer())
	} else {
		for _, file := range listing.Files {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\t%d words\t%s\n", printable(file.Path), file.Words, printable(file.Title))
		}
	}
	if printPassedOver(cmd, listing.Tally); listing.Failed > 0 {
		return fmt.Errorf("%d of %d files could not be read", listing.Failed, listing.Failed+listing.Searched)
	}
	return cmp.Or(err, cmd.Context().Err())
}

func printExcerpt(cmd *cobra.Command, job *docsearch.Job, part docsearch.Part, asJSON bool) error {
	excerpt, err := job.ReadFile(cmd.Context(), job.Paths[0], part)
	if excerpt.Warning != "" {
		cmd.PrintErrln("warning: " + excerpt.Warning)
	}
	switch {
	case err != nil:
	case asJSON:
		err = printAnswer(cmd, "", excerpt.Answer())
	case !part.Outline:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), excerpt.Text)
	case excerpt.Sections == nil:
		cmd.PrintErrln("the document has no headings")
	default:
		for _, section := range excerpt.Sections {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), outlineLine(section))
		}
	}
	return err
}

func outlineLine(s ask.Section) string {
	place := ""
	if s.Page > 0 {
		place = fmt.Sprint(", page ", s.Page)
	} else if s.Line > 0 {
		place = fmt.Sprint(", line ", s.Line)
	}
	return fmt.Sprintf("%s%s  (%d words%s)", strings.Repeat("  ", s.Level-1), printable(s.Text), s.Words, place)
}

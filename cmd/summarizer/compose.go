package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/compose"
	"github.com/unikernel-fabric/summarizer/internal/files/composestore"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

func composeCommand() *cobra.Command {
	c := composer{sweeper: composestore.Sweeper{}}
	cmd := &cobra.Command{
		Use:   "compose FILE...",
		Short: "Give Markdown records a one-line summary, or check the ones they have",
		Long: `Print a one-line summary of each Markdown record: the summary_template of its
type in the store's DB.md, or else its first paragraph. No file is changed
without --write.

A folder stands for every record below it, and - for standard input.`,
		Example: `  summarizer compose store/shipments/0042.md
  summarizer compose store --json
  summarizer compose store --check
  summarizer compose store --write`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a Markdown file, a folder, or - for standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.cmd, c.isExplicit = cmd, cmd.Flags().Changed("summary")
			switch {
			case c.check && (c.write || c.isExplicit):
				return usagef("--check cannot be used with --write or --summary")
			case c.isExplicit && (len(args) > 1 || folder.Is(args[0])):
				return usagef("--summary is for one record")
			case c.write && slices.Contains(args, "-"):
				return usagef("--write needs a file, not standard input")
			}
			return c.run(args)
		},
	}
	cmd.Flags().StringVar(&c.dbPath, "db", "", "the store's DB.md `file` (default: the nearest one above each record)")
	cmd.Flags().BoolVar(&c.check, "check", false, "validate the summaries that the records already have")
	cmd.Flags().BoolVar(&c.write, "write", false, "add the summary to each record that lacks one")
	cmd.Flags().StringVar(&c.summary, "summary", "", "use this `text` in place of a composed summary")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print the response of POST /compose for each record, with its file")
	return cmd
}

// A composer is one run of the compose command. It reports a bad file and goes on,
// so its methods return only the errors of writing the output.
type composer struct {
	cmd                  *cobra.Command
	dbPath               string
	check, write, asJSON bool
	summary              string
	isExplicit           bool // --summary was given.
	omitName             bool // The only output is one file's summary, which is printed without the file's name.

	schemas          *composestore.SchemaCache
	sweeper          composestore.Sweeper
	checked, written int
	failed           bool
}

func (c *composer) run(paths []string) (err error) {
	if c.schemas, err = composestore.NewSchemaCache(c.dbPath, c.cmd.InOrStdin()); err != nil {
		c.report(err)
		return errReported
	}
	c.omitName = len(paths) == 1 && !folder.Is(paths[0]) && !c.write
	for path, err := range folder.Expand(paths, "Markdown records", composestore.Walk) {
		if errors.Is(err, folder.ErrLink) {
			printError(c.cmd, err)
		} else if err != nil {
			c.report(err)
		} else if err := c.file(path); err != nil {
			return err
		}
	}
	if c.check {
		c.cmd.PrintErrln("records checked:", c.checked)
	}
	if c.write {
		c.cmd.PrintErrf("records read: %d, summaries added: %d\n", c.checked, c.written)
	}
	if c.failed {
		return errReported
	}
	return nil
}

func (c *composer) file(path string) error {
	schemas, err := c.schemas.For(path)
	if err != nil {
		c.report(err)
	}
	record, name, err := composestore.Parse(path, c.cmd.InOrStdin(), compose.ParseRecord)
	tendsStore := c.check || c.write
	switch {
	case err != nil:
		c.report(err)
	case tendsStore && path != "-" && !composestore.NeedsSummary(path):
	case c.check:
		c.checked++
		return c.printCheck(name, compose.Check(record))
	case schemas == nil:
		c.report(fmt.Errorf("%s: skipped, since its %s is unusable", name, composestore.SchemasFile))
	case c.write:
		c.checked++
		c.sweeper.SweepBeside(path)
		return c.writeSummary(path, *schemas, record)
	default:
		return c.printSummary(name, c.compose(*schemas, record))
	}
	return nil
}

func (c *composer) compose(schemas compose.Schemas, record compose.Record) compose.Result {
	if !c.isExplicit {
		return compose.Default(schemas, record)
	}
	result, _ := compose.Compose(compose.Request{Summary: &c.summary}) // With no file to parse, Compose cannot fail.
	return result
}

// writeSummary adds a summary to the record at path if it has none, and prints what it added.
// It reports a record that would still fail --check, so that a run with no errors means a store that passes.
func (c *composer) writeSummary(path string, schemas compose.Schemas, record compose.Record) error {
	if !compose.Lacks(record) {
		for _, issue := range compose.Check(record) {
			if issue.Severity == compose.SeverityError {
				c.report(fmt.Errorf("%s:%d: left as it is: %s: %s", path, issue.Line, issue.Code, issue.Message))
			}
		}
		if c.isExplicit {
			c.cmd.PrintErrf("warning: %s: left as it is, since it has a summary\n", printable(path))
		}
		return nil
	}
	result, err := composestore.AddSummary(path, func(latest compose.Record) compose.Result { return c.compose(schemas, latest) })
	if errors.Is(err, composestore.ErrHasSummary) && !c.isExplicit {
		return nil
	} else if err != nil {
		c.report(fmt.Errorf("%s: no summary added: %w", path, err))
		return nil
	}
	c.written++
	return c.printSummary(path, result)
}

func (c *composer) report(err error) {
	c.failed = true
	printError(c.cmd, err)
}

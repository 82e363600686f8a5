package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/compose"
	"github.com/unikernel-fabric/summarizer/internal/files/composestore"
)

func composeCommand() *cobra.Command {
	var c composer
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
			case c.isExplicit && (len(args) > 1 || isFolder(args[0])):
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

// A composer is one run of the compose command. A bad file is reported and
// passed over, so its methods return only the errors of writing the output.
type composer struct {
	cmd                  *cobra.Command
	dbPath               string
	check, write, asJSON bool
	summary              string
	isExplicit           bool // summary was given

	schemas          map[string]*compose.Schemas // by the path of the DB.md; nil if it is unusable
	bare             bool                        // one file was named, so its name is left out
	checked, written int
	failed           bool
}

func (c *composer) run(paths []string) error {
	c.schemas = map[string]*compose.Schemas{"": {}}
	if c.loadSchemas(c.dbPath) == nil {
		return errReported
	}
	for _, path := range paths {
		do := c.folder
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			do, c.bare = c.file, len(paths) == 1
		}
		if err := do(path); err != nil {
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

func (c *composer) folder(dir string) error {
	empty := true
	for path, err := range composestore.Walk(dir) {
		empty = false
		if err != nil {
			c.report(err)
		} else if err := c.file(path); err != nil {
			return err
		}
	}
	if empty { // or a mistyped path would pass in CI
		c.report(fmt.Errorf("%s holds no Markdown records", dir))
	}
	return nil
}

func (c *composer) file(path string) error {
	schemas := c.schemasFor(path)
	record, name, err := parseInput(c.cmd, path, compose.ParseRecord)
	switch {
	case err != nil:
		c.report(err)
	case (c.check || c.write) && path != "-" && !composestore.NeedsSummary(path):
	case c.check:
		c.checked++
		return c.printCheck(name, compose.Check(record))
	case schemas == nil:
		c.report(fmt.Errorf("%s: skipped, since its %s is unusable", name, composestore.SchemasFile))
	case c.write:
		c.checked++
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
	result, _ := compose.Compose(compose.Request{Summary: &c.summary}) // With no file to parse, it cannot fail.
	return result
}

// schemasFor returns the schemas that apply to the record at path, or nil.
func (c *composer) schemasFor(path string) *compose.Schemas {
	if c.dbPath != "" || path == "-" {
		return c.loadSchemas(c.dbPath)
	}
	dbPath, err := composestore.NearestSchemas(filepath.Dir(path))
	if err != nil {
		c.report(err)
		return nil
	}
	return c.loadSchemas(dbPath)
}

// loadSchemas reads each DB.md once, and so reports a bad one once.
func (c *composer) loadSchemas(path string) *compose.Schemas {
	if _, seen := c.schemas[path]; !seen {
		schemas, _, err := parseInput(c.cmd, path, compose.ParseSchemas)
		c.schemas[path] = &schemas
		if err != nil {
			c.schemas[path] = nil
			c.report(err)
		}
	}
	return c.schemas[path]
}

func (c *composer) report(err error) {
	c.failed = true
	c.cmd.PrintErrln(printable(err.Error()))
}

// parseInput reads and parses a file. A parse error starts with file:line.
func parseInput[T any](cmd *cobra.Command, path string, parse func(string) (T, error)) (parsed T, name string, err error) {
	text, name, err := readInput(cmd, path)
	if err != nil {
		return parsed, name, err
	}
	parsed, err = parse(text)
	if at, ok := errors.AsType[*compose.ParseError](err); ok {
		err = fmt.Errorf("%s:%d: %w", name, at.Line, at.Err)
	}
	return parsed, name, err
}

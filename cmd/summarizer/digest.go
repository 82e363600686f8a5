package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/digeststore"
)

func digestCommand() *cobra.Command {
	var d digester
	cmd := &cobra.Command{
		Use:   "digest [FILE]",
		Short: "Render work sessions as dated Markdown pages",
		Long: `Render each request in a file or standard input as a Markdown page. The input
is the JSON of POST /digest: one request, or JSON Lines of them.

Home paths are scrubbed. A request that holds a credential is refused, and the
others are still done.`,
		Example: `  echo '{"source": "laptop", "session": {"key": "s1", "recap": "Fixed the cache."}}' | summarizer digest
  summarizer digest sessions.jsonl --out digests`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("out") && d.outDir == "" {
				return usagef("--out needs the name of a folder")
			}
			in, err := openInput(cmd, optionalArg(args, ""))
			if err != nil {
				return err
			}
			defer in.Close()
			d.cmd = cmd
			return d.run(in)
		},
	}
	cmd.Flags().StringVar(&d.outDir, "out", "", "write each page to SOURCE/STATE/KEY.md in this `folder`")
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print the response of POST /digest for each request")
	return cmd
}

// A digester is one run of the digest command.
type digester struct {
	cmd    *cobra.Command
	outDir string
	asJSON bool

	store        *digeststore.Store // nil without outDir
	done, failed int
}

func (d *digester) run(in input) (err error) {
	if d.outDir != "" {
		if d.store, err = digeststore.Open(d.outDir); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		defer d.store.Close()
	}
	for request, err := range splitRequests(in) {
		if err != nil {
			return err
		}
		page, err := d.make(request.body)
		if err != nil {
			d.failed++
			d.cmd.PrintErrln(printable(in.name + ":" + request.explain(err)))
			continue
		}
		if err := d.print(page); err != nil {
			return err
		}
		d.done++
	}
	switch total := d.done + d.failed; {
	case total == 0:
		return fmt.Errorf("%s holds no request", in.name)
	case d.failed == 0:
		return nil
	case total == 1:
		return errReported
	default:
		return fmt.Errorf("%d of %d requests failed", d.failed, total)
	}
}

// make renders one request, and stores its page if there is a store.
func (d *digester) make(body []byte) (digest.Digest, error) {
	request, err := agent.DecodeDigest(body)
	if err != nil {
		return digest.Digest{}, err
	}
	if home, err := os.UserHomeDir(); err == nil && request.Aliases == nil {
		request.Aliases = digest.HomeAliases(home)
	}
	page, err := digest.Make(request)
	if err != nil || d.store == nil {
		return page, err
	}
	return page, d.store.Put(page)
}

func (d *digester) print(page digest.Digest) error {
	text := page.Text
	switch {
	case d.asJSON:
		return printAnswer(d.cmd, "", agent.DigestAnswer(page))
	case d.store != nil:
		text = filepath.Join(d.outDir, page.Key) + "\n"
	case d.done > 0:
		text = "\n" + text
	}
	_, err := io.WriteString(d.cmd.OutOrStdout(), text)
	return err
}

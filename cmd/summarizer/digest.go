package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/digeststore"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
	"github.com/unikernel-fabric/summarizer/internal/files/sessionfile"
)

func digestCommand() *cobra.Command {
	var d digester
	cmd := &cobra.Command{
		Use:   "digest [FILE|DIR...]",
		Short: "Render work sessions as dated Markdown pages",
		Long: `Render each session in some files, folders or standard input as a Markdown page.
A file is a Claude Code transcript, or the JSON of POST /digest: one request, an
array of them, or JSON Lines.

Home paths are scrubbed, and whatever looks like a secret is hidden. A session
that holds a credential is refused, and the others are still done. A page is
replaced only if it is as it was written, and only by a later state of its session.`,
		Example: `  summarizer digest ~/.claude/projects --out digests
  echo '{"source": "laptop", "session": {"key": "s1", "recap": "Fixed the cache."}}' | summarizer digest`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("out") && d.outDir == "" {
				return usagef("--out needs the name of a folder")
			}
			if err := digest.CheckSource(d.reader.Source); err != nil {
				return usagef("--%w", err)
			}
			d.cmd, d.reader.Stdin = cmd, cmd.InOrStdin()
			return d.run(orStdin(paths))
		},
	}
	cmd.Flags().StringVar(&d.outDir, "out", "", "write each page to SOURCE/STATE/KEY.md in this `folder`")
	cmd.Flags().StringVar(&d.reader.Source, "source", "local", "the `name` of the place where the transcripts' sessions ran")
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print the response of POST /digest for each session")
	return cmd
}

// A digester is one run of the digest command.
type digester struct {
	cmd    *cobra.Command
	outDir string
	asJSON bool
	reader sessionfile.Reader
	store  *digeststore.Store // nil without outDir

	done, unchanged, failed int
}

// run prints a page for each session. It reports a bad file or session, and goes on.
func (d *digester) run(paths []string) (err error) {
	if d.outDir != "" {
		if d.store, err = digeststore.Open(d.outDir); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		defer d.store.Close()
	}
	for _, path := range paths {
		for session, err := range d.reader.Sessions(path) {
			var page digest.Digest
			if err == nil {
				page, err = d.render(session)
			}
			if errors.Is(err, folder.ErrLink) {
				printError(d.cmd, err)
			} else if err != nil {
				d.failed++
				printError(d.cmd, err)
			} else if err := d.print(page, session); err != nil {
				return err
			}
		}
	}
	noun := "requests"
	if d.reader.Transcripts+d.reader.PassedOver > 0 {
		noun = "sessions"
		if d.store != nil {
			d.cmd.PrintErrf("pages written: %d, unchanged: %d, files with no conversation: %d\n", d.done-d.unchanged, d.unchanged, d.reader.PassedOver)
		}
	}
	switch total := d.done + d.failed; {
	case d.failed == 0:
		return nil
	case total == 1:
		return errReported
	default:
		return fmt.Errorf("%d of %d %s failed", d.failed, total, noun)
	}
}

// render makes a session's page, and stores the page if there is a store.
func (d *digester) render(session sessionfile.Session) (page digest.Digest, err error) {
	outcome := digeststore.Outcome{Written: true}
	err = d.reader.UnderKey(session, func(request digest.Request) (err error) {
		if page, err = digest.Make(request); err == nil && d.store != nil {
			outcome, err = d.store.Put(page, session.Origin)
		}
		if err != nil && d.store != nil {
			d.redact(request)
		}
		return err
	})
	if outcome.Copy != "" {
		d.cmd.PrintErrf("note: nothing recorded how %s was written, so it was kept as %s\n", page.Key, filepath.Join(d.outDir, outcome.Copy))
	}
	if err != nil {
		return page, fmt.Errorf("%s: %w", session.Where, err)
	}
	if !outcome.Written {
		d.unchanged++
	}
	return page, nil
}

// redact takes the credentials off the earlier page of a session that has been refused.
func (d *digester) redact(request digest.Request) {
	keys, err := d.store.Redact(request.Source, request.Session.Key)
	for _, key := range keys {
		d.cmd.PrintErrln(printable("note: " + filepath.Join(d.outDir, key) + " showed a credential, which is now hidden: change that credential"))
	}
	if err != nil {
		printError(d.cmd, err)
	}
}

func (d *digester) print(page digest.Digest, session sessionfile.Session) error {
	d.done++
	if session.Warning != "" {
		d.cmd.PrintErrln(printable("warning: " + session.Where + ": " + session.Warning))
	}
	text := page.Text
	switch {
	case d.asJSON:
		answer := agent.DigestAnswer(page)
		answer.Warning = session.Warning
		return printAnswer(d.cmd, "", answer)
	case d.store != nil:
		text = filepath.Join(d.outDir, page.Key) + "\n"
	case d.done > 1:
		text = "\n" + text
	}
	_, err := io.WriteString(d.cmd.OutOrStdout(), text)
	return err
}

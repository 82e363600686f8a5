package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/digeststore"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

func digestCommand() *cobra.Command {
	d := digester{keys: map[string]bool{}}
	cmd := &cobra.Command{
		Use:   "digest [FILE|DIR...]",
		Short: "Render work sessions as dated Markdown pages",
		Long: `Render each session in some files, folders or standard input as a Markdown page.
A file is a Claude Code transcript, or the JSON of POST /digest: one request, an
array of them, or JSON Lines.

Home paths are scrubbed. A session that holds a credential is refused, and the
others are still done.`,
		Example: `  summarizer digest ~/.claude/projects --out digests
  echo '{"source": "laptop", "session": {"key": "s1", "recap": "Fixed the cache."}}' | summarizer digest`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("out") && d.outDir == "" {
				return usagef("--out needs the name of a folder")
			}
			if err := digest.CheckSource(d.source); err != nil {
				return usagef("--%w", err)
			}
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			d.cmd = cmd
			return d.run(paths)
		},
	}
	cmd.Flags().StringVar(&d.outDir, "out", "", "write each page to SOURCE/STATE/KEY.md in this `folder`")
	cmd.Flags().StringVar(&d.source, "source", "local", "the `name` of the place where the transcripts' sessions ran")
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print the response of POST /digest for each session")
	return cmd
}

// A digester is one run of the digest command. A bad file or session is reported and
// passed over, so its methods return only the errors that end the run.
type digester struct {
	cmd            *cobra.Command
	outDir, source string
	asJSON         bool

	store *digeststore.Store // nil without outDir
	keys  map[string]bool    // those that transcripts have taken

	done, unchanged, failed, passedOver int
}

func (d *digester) run(paths []string) (err error) {
	if d.outDir != "" {
		if d.store, err = digeststore.Open(d.outDir); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		defer d.store.Close()
	}
	for _, path := range paths {
		if isFolder(path) {
			err = d.folder(path)
		} else {
			err = d.file(path, false)
		}
		if err != nil {
			return err
		}
	}
	noun := "requests"
	if len(d.keys)+d.passedOver > 0 {
		noun = "sessions"
		if d.store != nil {
			d.cmd.PrintErrf("pages written: %d, unchanged: %d, files with no conversation: %d\n", d.done-d.unchanged, d.unchanged, d.passedOver)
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

func (d *digester) folder(dir string) error {
	before := d.done + d.failed
	for path, err := range folder.Files(dir, nil) {
		extension := strings.ToLower(filepath.Ext(path))
		if err != nil {
			d.report(err.Error())
		} else if extension == ".jsonl" || extension == ".json" {
			if err := d.file(path, true); err != nil {
				return err
			}
		}
	}
	if d.done+d.failed == before {
		d.report(dir + " holds no transcripts or requests")
	}
	return nil
}

// file reads one file. If it was only found in a folder, it may be neither kind, and then it is passed over.
func (d *digester) file(path string, inFolder bool) error {
	in, err := openInput(d.cmd, path)
	if err != nil {
		d.report(err.Error())
		return nil
	}
	defer in.Close()
	buffered := bufio.NewReaderSize(in.Reader, headBytes)
	in.Reader = buffered
	head, _ := buffered.Peek(headBytes) // An error comes back from the reads that follow.
	if kind := kindOf(head); kind == transcriptFile || kind == otherFile && inFolder {
		return d.transcript(in, inFolder)
	}
	return d.requests(in)
}

func (d *digester) requests(in input) error {
	empty := true
	for raw, err := range splitRequests(in) {
		empty = false
		if err != nil {
			d.report(in.name + ": " + err.Error())
			break
		}
		page, warning, err := d.makeFromJSON(raw.body)
		if err != nil {
			d.report(in.name + ":" + raw.explain(err))
			continue
		}
		if warning != "" {
			d.cmd.PrintErrln(printable(fmt.Sprintf("warning: %s:%d: %s", in.name, raw.line, warning)))
		}
		if err := d.print(page, warning); err != nil {
			return err
		}
	}
	if empty {
		d.report(in.name + " holds no request")
	}
	return nil
}

func (d *digester) makeFromJSON(body []byte) (page digest.Digest, warning string, err error) {
	decoder, err := server.NewRequest(body)
	if err != nil {
		return page, "", err
	}
	request, err := agent.ReadDigest(decoder)
	if err != nil {
		return page, "", err
	}
	page, err = d.make(request)
	return page, decoder.Warning(), err
}

// make renders one request, and stores its page if there is a store.
func (d *digester) make(request digest.Request) (digest.Digest, error) {
	if home, err := os.UserHomeDir(); err == nil && request.Aliases == nil {
		request.Aliases = digest.HomeAliases(home)
	}
	page, err := digest.Make(request)
	if err != nil || d.store == nil {
		return page, err
	}
	written, err := d.store.Put(page)
	if err == nil && !written {
		d.unchanged++
	}
	return page, err
}

func (d *digester) print(page digest.Digest, warning string) error {
	d.done++
	text := page.Text
	switch {
	case d.asJSON:
		answer := agent.DigestAnswer(page)
		answer.Warning = warning
		return printAnswer(d.cmd, "", answer)
	case d.store != nil:
		text = filepath.Join(d.outDir, page.Key) + "\n"
	case d.done > 1:
		text = "\n" + text
	}
	_, err := io.WriteString(d.cmd.OutOrStdout(), text)
	return err
}

func (d *digester) report(problem string) {
	d.failed++
	d.cmd.PrintErrln(printable(problem))
}

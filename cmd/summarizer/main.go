// Summarizer is the host command: it runs the operations, and builds, boots and deploys the unikernel.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	exitFailure  = 1
	exitUsage    = 2
	exitNotFound = 3
)

// errReported is a failure that the command has already explained.
var errReported = errors.New("failure already reported")

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// These settings of cobra's are global, so they are made once, and not with each command line that is run.
func init() {
	cobra.EnableCommandSorting = false
	// The version is read only for --version, since validating the manifest takes longer than most summaries.
	cobra.AddTemplateFunc("release", func() string { return builtInManifest().Version })
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	stdout, stderr = textWriter{stdout}, textWriter{stderr}
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	// An error before this hook has run means that cobra refused the command line.
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }

	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	problems, invalid := errors.AsType[manifest.Problems](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNotFound):
		return exitNotFound
	case misused || !parsed:
		fmt.Fprintf(stderr, "summarizer: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	case invalid:
		printProblemLines(stderr, problems) // There is no prefix, so that an editor can jump to each line.
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "summarizer: %v\n", err)
	}
	return exitFailure
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "summarizer",
		Short: "Condense text with no language model and no network, here or in a unikernel",
		Example: `  summarizer ask "How long is the warranty?" manuals/
  summarizer summarize report.txt --max-words 60
  summarizer image && summarizer boot`,
		Version:       "from the manifest",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("summarizer {{release}} (Nanos " + manifest.NanosVersion + ")\n")
	addGroup(root, "Documents:", summarizeCommand(), askCommand(), readCommand(), mcpCommand())
	addGroup(root, "Records and sessions:", composeCommand(), digestCommand())
	addGroup(root, "Agents:", initCommand(), manifestCommand(), serveCommand(), imageCommand(), bootCommand(), nomadCommand(), kubernetesCommand())
	root.AddCommand(demoCommand(), doctorCommand())
	return root
}

// addGroup adds commands that --help lists together under a title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// addCompletion adds cobra's completion commands, with examples.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(summarizer completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf("  summarizer completion %[1]s > summarizer.%[1]s", shell.Name())
	}
}

// optionalArg returns the command's one argument, or fallback.
func optionalArg(args []string, fallback string) string {
	if len(args) == 0 {
		return fallback
	}
	return args[0]
}

// orStdin returns paths, or the name of standard input if there are none.
func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}

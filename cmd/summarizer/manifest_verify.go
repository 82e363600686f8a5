package main

import (
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// tokenVariable holds the bearer token, since a flag would show it to every user of the machine.
const tokenVariable = "AGENT_TOKEN"

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify URL",
		Short:   "Hold a running agent to its manifest",
		Long:    "Hold a running agent to its manifest. If it takes a bearer token, put that in " + tokenVariable + ".",
		Example: "  summarizer manifest verify http://127.0.0.1:8080 --manifest agent.yaml",
		Args:    cobra.ExactArgs(1),
	}
	path := cmd.Flags().String("manifest", "", "the manifest `file` (default: the one that the agent serves at /agent.yaml)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		live := verify.Agent{URL: strings.TrimRight(args[0], "/"), Token: strings.TrimSpace(os.Getenv(tokenVariable))}
		if !strings.Contains(live.URL, "://") {
			live.URL = "http://" + live.URL
		}
		if !isWebURL(live.URL) {
			return usagef("the URL is %q, want one such as http://127.0.0.1:8080", args[0])
		}
		if *path != "" {
			live.Manifest, err = readWith(cmd, *path, manifest.Parse)
		} else {
			live.Manifest, err = live.ServedManifest(cmd.Context())
		}
		if err != nil {
			return err
		}
		for _, op := range live.Manifest.AllOperations() {
			if len(op.Examples) == 0 {
				cmd.PrintErrf("warning: %s has no example, so its answers are not checked\n", op.Name)
			}
		}
		checks, failed := live.Checks(), 0
		for _, check := range checks {
			line := "ok    " + check.Name
			err := check.Run(cmd.Context())
			if verify.WantsToken(err) {
				return fmt.Errorf("%s: the agent wants a bearer token: put the right one in %s", check.Name, tokenVariable)
			}
			if err != nil {
				line = "FAIL  " + check.Name + ": " + err.Error()
				failed++
			}
			fmt.Fprintln(cmd.OutOrStdout(), printable(line))
		}
		if failed > 0 {
			return fmt.Errorf("%d of %d checks failed", failed, len(checks))
		}
		return nil
	}
	return cmd
}

// isWebURL reports whether a path can be added to text to make an HTTP or HTTPS address.
func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.ContainsAny(text, "?#")
}

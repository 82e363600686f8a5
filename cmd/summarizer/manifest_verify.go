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

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify URL",
		Short:   "Hold a running agent to its manifest",
		Long:    "Hold a running agent to its manifest. If it takes a bearer token, put that in " + verify.TokenVariable + ":\nthe agent must then also refuse a request without the token.",
		Example: "  summarizer manifest verify http://127.0.0.1:8080 --manifest agent.yaml",
		Args:    cobra.ExactArgs(1),
	}
	path := cmd.Flags().String("manifest", "", "the manifest `file` (default: the one that the agent serves at /agent.yaml)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		live, err := runningAgent(args[0])
		if err != nil {
			return err
		}
		if *path != "" {
			live.Manifest, err = readWith(cmd, *path, manifest.Parse)
		} else if live.Manifest, err = live.ServedManifest(cmd.Context()); verify.WasRefused(err) {
			err = fmt.Errorf("%w; name the manifest with --manifest", err)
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
				return fmt.Errorf("%s: the agent wants a bearer token: put the right one in %s", check.Name, verify.TokenVariable)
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

// runningAgent returns the agent at an address, which may lack its scheme. Its manifest is not set.
func runningAgent(address string) (verify.Agent, error) {
	live := verify.Agent{URL: strings.TrimRight(address, "/"), Token: strings.TrimSpace(os.Getenv(verify.TokenVariable))}
	if !strings.Contains(live.URL, "://") {
		live.URL = "http://" + live.URL
	}
	if !isWebURL(live.URL) {
		return live, usagef("the URL is %q, want one such as http://127.0.0.1:8080", address)
	}
	return live, nil
}

// isWebURL reports whether a path can be added to text to make an HTTP or HTTPS address.
func isWebURL(text string) bool {
	u, err := url.Parse(text)
	isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	return isWeb && u.Host != "" && !strings.ContainsAny(text, "?#")
}
